add_executable(PracticeOwner PracticeOwner.cpp)
target_link_libraries(PracticeOwner PRIVATE bw_practice)

batchwright_test(PracticeClusterTest LINKS bw_practice)
target_compile_definitions(PracticeClusterTest PRIVATE PRACTICE_OWNER="$<TARGET_FILE:PracticeOwner>")
add_dependencies(PracticeClusterTest PracticeOwner)
