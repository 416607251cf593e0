batchwright_test(HistoryTest LINKS bw_store)
