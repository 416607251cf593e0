include(GNUInstallDirs)

set(app_id org.batchwright.Batchwright)
set(data ${CMAKE_INSTALL_DATADIR})
set(manual ${data}/doc/batchwright)
set(CPACK_PACKAGE_CONTACT "The Batchwright contributors <maintainers@batchwright.example>"
    CACHE STRING "Who answers for the package")

# Debian wants manual pages and the changelog compressed, with no time stamp.
function(install_gzipped source name destination)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.gz)
    execute_process(COMMAND gzip -9n INPUT_FILE ${source} OUTPUT_FILE ${output} COMMAND_ERROR_IS_FATAL ANY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    install(FILES ${output} DESTINATION ${destination})
endfunction()

install(TARGETS batchwright batchwright-cli)
install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/batchwright.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES desktop/${app_id}.metainfo.xml DESTINATION ${data}/metainfo)
install(FILES desktop/batchwright-course.xml DESTINATION ${data}/mime/packages)
install(FILES completion/batchwright-cli.bash DESTINATION ${data}/bash-completion/completions RENAME batchwright-cli)
install(FILES completion/batchwright-cli.zsh DESTINATION ${data}/zsh/vendor-completions RENAME _batchwright-cli)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE debian/copyright DESTINATION ${manual})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${manual})
foreach(page batchwright.1 batchwright-cli.1)
    install_gzipped(${CMAKE_CURRENT_SOURCE_DIR}/man/${page} ${page} ${CMAKE_INSTALL_MANDIR}/man1)
endforeach()
configure_file(debian/changelog.in changelog @ONLY)
install_gzipped(${CMAKE_CURRENT_BINARY_DIR}/changelog changelog ${manual})

# The entry names the program in full, as a desktop's PATH may lack the prefix, which is known only when installing.
install(CODE "
    cmake_path(APPEND CMAKE_INSTALL_PREFIX [[${CMAKE_INSTALL_BINDIR}]] batchwright OUTPUT_VARIABLE program)
    cmake_path(ABSOLUTE_PATH program)
    configure_file([[${CMAKE_CURRENT_SOURCE_DIR}/desktop/${app_id}.desktop.in]]
        [[${CMAKE_CURRENT_BINARY_DIR}/${app_id}.desktop]] @ONLY)")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${app_id}.desktop DESTINATION ${data}/applications)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME batchwright)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "wizard that checks and submits jobs to Slurm and LSF clusters")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"Batchwright composes a job script, checks it offline against the cluster's
nodes and limits, verifies the SSH host key, submits the job once and follows
it. Nothing is installed on the cluster.

The suggested packages let it run a private practice cluster on this computer.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Qt loads these as plug-ins, so no link reveals them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libqt6sql6-sqlite, qt6-qpa-plugins")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, fonts-dejavu-core, xdg-utils")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "slurmctld, slurmd, slurmdbd, slurm-client, munge, mariadb-server, openssh-server")
# Debian gave these plug-ins packages of their own in release 13.
if(Qt6_VERSION VERSION_GREATER_EQUAL 6.7)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", qt6-svg-plugins")
    string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS ", slurm-wlm-mysql-plugin")
endif()
include(CPack)
