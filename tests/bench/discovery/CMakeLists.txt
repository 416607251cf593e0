add_executable(DiscoveryBench EXCLUDE_FROM_ALL DiscoveryBench.cpp)
target_link_libraries(DiscoveryBench PRIVATE bw_scheduler)
target_include_directories(DiscoveryBench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(DiscoveryBench PRIVATE TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
