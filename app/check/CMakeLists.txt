batchwright_library(bw_check LINKS bw_scheduler)
batchwright_resources(bw_check resources/templates/*)
