batchwright_library(bw_cli EXCLUDE "/main\\.cpp$" LINKS bw_course bw_remote bw_practice)

add_executable(batchwright-cli main.cpp)
target_link_libraries(batchwright-cli PRIVATE bw_cli)
target_compile_definitions(batchwright-cli PRIVATE BATCHWRIGHT_VERSION="${PROJECT_VERSION}")
