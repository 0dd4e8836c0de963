# Run by CPack on the staged files: Debian compresses man pages, under /usr its zsh looks in
# vendor-completions, and a package's licence notices stand in its folder under doc.

set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
if(EXISTS ${share}/man/man1/facespace.1)
  execute_process(COMMAND gzip -9n ${share}/man/man1/facespace.1 COMMAND_ERROR_IS_FATAL ANY)
endif()
foreach(package ${CPACK_FACESPACE_EMBEDDED})
  file(COPY_FILE /usr/share/doc/${package}/copyright ${share}/doc/facespace/copyright.${package})
endforeach()
