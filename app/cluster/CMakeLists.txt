batchwright_library(bw_cluster LINKS bw_job tomlplusplus::tomlplusplus)
batchwright_resources(bw_cluster clusterdefs/*.toml)
