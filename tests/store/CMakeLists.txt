batchwright_test(HistoryTest LINKS bw_store)
batchwright_test(StoredFormatsTest LINKS bw_ssh)
