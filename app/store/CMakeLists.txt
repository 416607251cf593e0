batchwright_library(bw_store LINKS bw_job Qt6::Sql)
