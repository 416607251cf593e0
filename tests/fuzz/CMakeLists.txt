# Built only by tests/fuzz/run, as it needs Clang.
add_executable(ScriptFuzzer EXCLUDE_FROM_ALL ScriptFuzzer.cpp)
target_link_libraries(ScriptFuzzer PRIVATE bw_check)
target_link_options(ScriptFuzzer PRIVATE -fsanitize=fuzzer)
