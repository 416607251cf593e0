batchwright_library(bw_course LINKS bw_check)
batchwright_resources(bw_course resources/courses/*.toml)
