add_executable(WindowBench EXCLUDE_FROM_ALL WindowBench.cpp)
target_link_libraries(WindowBench PRIVATE Qt6::Test bw_ui)
target_include_directories(WindowBench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
set_target_properties(WindowBench PROPERTIES AUTOMOC ON UNITY_BUILD OFF)

add_executable(BareWizard EXCLUDE_FROM_ALL BareWizard.cpp)
target_link_libraries(BareWizard PRIVATE Qt6::Widgets)
