batchwright_test(ValuesTest LINKS bw_job)
batchwright_test(ScriptTest LINKS bw_job)
