batchwright_test(WindowJobsTest LINKS bw_ui)
batchwright_test(WindowSignInTest LINKS bw_ui bw_test_ssh)
