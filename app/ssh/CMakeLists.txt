batchwright_library(bw_ssh LINKS bw_cluster)
target_link_libraries(bw_ssh PRIVATE ssh Threads::Threads)
