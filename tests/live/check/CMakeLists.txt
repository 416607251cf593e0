batchwright_test(DifferentialTest LINKS bw_check bw_practice Threads::Threads TIMEOUT 600)
