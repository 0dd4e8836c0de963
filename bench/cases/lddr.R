suppressPackageStartupMessages(library(glmnet))

# `penalties` ends at mu. glmnet divides the squared error by the number of rows.
mgaussian_task <- function(data, penalties) {
  list(
    run = function() {
      glmnet(data$centred, data$targets,
        family = "mgaussian", lambda = penalties / nrow(data$centred),
        standardize = FALSE, intercept = FALSE,
        control = list(thresh = data$tolerance, maxit = 1e8)
      )
    },
    read = function(fit) {
      list(components = t(sapply(fit$beta, function(beta) beta[, length(penalties)])))
    }
  )
}

glmnet_direct <- function(data) mgaussian_task(data, data$mu)

# Warm starts from the penalty that zeroes every row, as glmnet's manual advises.
glmnet_path <- function(data) {
  largest <- sqrt(max(rowSums(crossprod(data$centred, data$targets)^2)))
  mgaussian_task(data, exp(seq(log(largest), log(data$mu), length.out = 10)))
}
