# Times rpart as peers.best_time does. Arguments: file, rows, columns, criterion, depth, folds,
# then the columns that are factors. The last column is the target.
library(rpart)
given <- commandArgs(trailingOnly = TRUE)
size <- as.integer(given[2:3])
table <- as.data.frame(matrix(readBin(given[1], "double", prod(size)), size[1]))
table[is.na(table)] <- NA
for (j in as.integer(given[-(1:6)])) table[[j]] <- factor(table[[j]])
names(table)[size[2]] <- "y"
control <- rpart.control(
  minsplit = 10, minbucket = 5, cp = 0, maxcompete = 0, maxsurrogate = 0,
  maxdepth = as.integer(given[5]), xval = as.integer(given[6])
)
grow <- function() {
  if (given[4] == "squared_error") return(rpart(y ~ ., table, control = control))
  split <- if (given[4] == "gini") "gini" else "information"
  rpart(y ~ ., table, parms = list(split = split), control = control)
}
times <- c()
while (length(times) < 3 || (sum(times[-1]) < 2 && length(times) <= 200)) {
  start <- Sys.time()
  fit <- grow()
  if (control$xval > 0) prune(fit, cp = fit$cptable[which.min(fit$cptable[, "xerror"]), "CP"])
  times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
  if (times[1] > 8) break
}
cat(min(times), sum(fit$frame$var == "<leaf>"))
