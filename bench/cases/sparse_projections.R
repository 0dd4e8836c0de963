suppressPackageStartupMessages(library(glmnet))

# glmnet divides the squared error by the number of rows. Its intercept stands for centring.
fit_at_mu <- function(data, targets, family) {
  glmnet(data$x, targets,
    family = family, lambda = data$mu / nrow(data$x), standardize = FALSE,
    control = list(thresh = data$tolerance, maxit = 1e8)
  )
}

components <- function(betas) list(components = t(sapply(betas, function(beta) beta[, 1])))

glmnet_lddr <- function(data) {
  list(
    run = function() fit_at_mu(data, data$targets, "mgaussian"),
    read = function(fit) components(fit$beta)
  )
}

glmnet_slda <- function(data) {
  fit_one <- function(k) fit_at_mu(data, data$targets[, k], "gaussian")$beta
  list(run = function() lapply(seq_len(ncol(data$targets)), fit_one), read = components)
}
