# The process of one RCall. calls.py describes the requests and the files.

read_array <- function(path) {
  numbers <- readBin(path, "double", file.size(path) / 8)
  rank <- numbers[1]
  values <- numbers[-seq_len(1 + rank)]
  if (rank < 2) values else array(values, numbers[1 + seq_len(rank)])
}

read_sparse <- function(path) {
  numbers <- readBin(path, "double", file.size(path) / 8)
  starts <- numbers[2 + seq_len(numbers[2] + 1)]
  places <- 2 + length(starts) + seq_len(starts[length(starts)])
  Matrix::sparseMatrix(
    i = numbers[places], p = starts, x = numbers[places + length(places)],
    dims = numbers[1:2], index1 = FALSE
  )
}

write_array <- function(values, path) {
  shape <- dim(as.array(values))
  writeBin(as.double(c(length(shape), shape, values)), path)
}

arguments <- commandArgs(trailingOnly = TRUE)
source(arguments[1])
prepare <- match.fun(arguments[2])
paths <- Sys.glob("*.data")
data <- setNames(lapply(paths, read_array), tools::file_path_sans_ext(paths))
for (path in Sys.glob("*.sparse")) data[[tools::file_path_sans_ext(path)]] <- read_sparse(path)

requests <- file("stdin", "r")
while (length(request <- scan(requests, "", nlines = 1, quiet = TRUE))) {
  seconds <- 0
  switch(request[1],
    prepare = {
      data$tolerance <- as.double(request[2])
      task <- prepare(data)
      gc()
    },
    run = {
      start <- Sys.time()
      value <- task$run()
      seconds <- as.double(Sys.time() - start, units = "secs")
    },
    save = {
      result <- task$read(value)
      Map(write_array, result, paste0(names(result), ".result"))
    }
  )
  writeLines(format(seconds, digits = 9))
}
