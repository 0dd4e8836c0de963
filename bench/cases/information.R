suppressPackageStartupMessages(library(praznik))

# The columns become factors before the clock starts, so praznik has nothing to bin.
selection_task <- function(select) {
  function(data) {
    x <- as.data.frame(lapply(seq_len(ncol(data$x)), function(j) factor(as.integer(data$x[, j]))),
      col.names = seq_len(ncol(data$x))
    )
    y <- factor(data$y)
    list(
      run = function() select(x, y, k = data$picks),
      read = function(fit) list(indices = fit$selection - 1, scores = fit$score)
    )
  }
}

praznik_mi <- selection_task(MIM)
praznik_jmi <- selection_task(JMI)
praznik_mrmr <- selection_task(MRMR)
praznik_cmim <- selection_task(CMIM)
praznik_jmim <- selection_task(JMIM)
praznik_disr <- selection_task(DISR)
