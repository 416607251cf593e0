add_executable(Screenshots EXCLUDE_FROM_ALL Screenshots.cpp)
target_link_libraries(Screenshots PRIVATE Qt6::Test bw_ui)
target_include_directories(Screenshots PRIVATE ${PROJECT_SOURCE_DIR}/tests)
set_target_properties(Screenshots PROPERTIES AUTOMOC ON UNITY_BUILD OFF)

# Regenerates the pictures in docs/images.
add_custom_target(screenshots
    COMMAND ${CMAKE_COMMAND} -E env SCREENSHOTS=${PROJECT_SOURCE_DIR}/docs/images $<TARGET_FILE:Screenshots> manual
    DEPENDS Screenshots USES_TERMINAL)
