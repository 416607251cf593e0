batchwright_test(CourseFileTest LINKS bw_course)
batchwright_test(CourseRulesTest LINKS bw_course)
batchwright_test(JobReportTest LINKS bw_course Qt6::Gui)
target_compile_definitions(CourseRulesTest PRIVATE EXAMPLES="${PROJECT_SOURCE_DIR}/docs/examples")
