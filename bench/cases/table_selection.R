# Reads FILE, which holds ROWS rows of bytes with the label first, and prints the better half of the
# other columns, numbered from 0: by MI, then by JMI.
suppressPackageStartupMessages(library(praznik))

arguments <- commandArgs(trailingOnly = TRUE)
bytes <- readBin(arguments[1], "integer", file.size(arguments[1]), size = 1, signed = FALSE)
table <- as.data.frame(matrix(bytes, nrow = as.integer(arguments[2]), byrow = TRUE))
table[] <- lapply(table, factor)
for (select in list(MIM, JMI)) {
  cat(select(table[-1], table[[1]], k = (ncol(table) - 1) %/% 2)$selection - 1, "\n")
}
