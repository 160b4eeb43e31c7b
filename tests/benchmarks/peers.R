# Times rpart or ranger as timing.best_time does. Arguments: file, rows, columns, criterion, depth,
# work (tree, cv or forest), then the columns that are factors. The last column is the target.
given <- commandArgs(trailingOnly = TRUE)
size <- as.integer(given[2:3])
depth <- as.integer(given[5])
table <- as.data.frame(matrix(readBin(given[1], "double", prod(size)), size[1]))
table[is.na(table)] <- NA
for (j in as.integer(given[-(1:6)])) table[[j]] <- factor(table[[j]])
names(table)[size[2]] <- "y"

tree <- function(folds = 0) {
  control <- rpart::rpart.control(
    minsplit = 10, minbucket = 5, cp = 0, maxcompete = 0, maxsurrogate = 0,
    maxdepth = depth, xval = folds
  )
  if (given[4] == "squared_error") return(rpart::rpart(y ~ ., table, control = control))
  split <- if (given[4] == "gini") "gini" else "information"
  rpart::rpart(y ~ ., table, parms = list(split = split), control = control)
}
cv <- function() {
  fit <- tree(folds = 10)
  rpart::prune(fit, cp = fit$cptable[which.min(fit$cptable[, "xerror"]), "CP"])
  fit
}
x <- table[-size[2]]
forest <- function() {
  ranger::ranger(
    x = x, y = table$y, num.trees = 50, mtry = ncol(x) %/% 3, min.node.size = 15,
    max.depth = depth, num.threads = 1, oob.error = FALSE, seed = 1, verbose = FALSE
  )
}

times <- c()
while (length(times) < 3 || (sum(times[-1]) < 2 && length(times) <= 200)) {
  start <- Sys.time()
  fit <- get(given[6])()
  times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
  if (times[1] > 8) break
}
nodes <- if (given[6] == "forest") mean(lengths(fit$forest$split.varIDs)) else nrow(fit$frame)
cat(min(times), (nodes + 1) / 2)
