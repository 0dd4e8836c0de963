suppressPackageStartupMessages(library(glmnet))

fit_path <- function(data, rows, costs) {
  glmnet(data$x[rows, ], factor(data$y[rows]),
    family = if (max(data$y) == 1) "binomial" else "multinomial",
    alpha = data$l1_ratio, lambda = 1 / (costs * length(rows)), standardize = FALSE,
    control = list(thresh = data$tolerance, maxit = 1e8)
  )
}

# The model at the place `chosen` on its path.
read_model <- function(fit, chosen, costs) {
  betas <- if (is.list(fit$beta)) fit$beta else list(fit$beta)
  list(
    weights = t(sapply(betas, function(beta) beta[, chosen])),
    intercepts = matrix(fit$a0, nrow = length(betas))[, chosen], c = costs[chosen]
  )
}

# Scores every cost by five folds, if there are several, and then fits up to the best.
glmnet_search <- function(data) {
  rows <- seq_len(nrow(data$x))
  costs <- as.vector(data$costs)
  searches <- length(costs) > 1
  if (!searches) { # glmnet needs warm starts, as its manual says
    costs <- exp(seq(log(data$least_cost), log(costs), length.out = 20))
  }
  right_in <- function(fold) {
    tested <- rows %% 5 == fold
    labels <- predict(fit_path(data, rows[!tested], costs), data$x[tested, ], type = "class")
    colSums(labels == as.vector(data$y)[tested])
  }
  list(
    run = function() {
      best <- if (searches) which.max(Reduce(`+`, lapply(0:4, right_in))) else length(costs)
      list(fit = fit_path(data, rows, costs[seq_len(best)]), best = best)
    },
    read = function(found) read_model(found$fit, found$best, costs)
  )
}
