batchwright_library(bw_job LINKS bw_base)
