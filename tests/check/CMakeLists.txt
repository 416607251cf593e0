batchwright_test(VerdictsTest LINKS bw_check)
