batchwright_test(DiagnosisTest LINKS bw_remote)
batchwright_test(PlacesTest LINKS bw_remote bw_test_ssh)
batchwright_test(RepliesTest LINKS bw_remote)
batchwright_test(TrackingTest LINKS bw_remote)
