# Compares seeded random least-squares models with lm, sandwich and lmtest, and fails on any difference.
# Usage: Rscript tests/reference/random_models.R PATH_TO_REPORT [COUNT=1000] [SEED=1] [MOST_ROWS=2000].
# Needs jsonlite too. Each table has from a 250th of MOST_ROWS to all of it.
# The data of a model that differs is kept, and the command that repeats it is printed.
suppressMessages({ library(sandwich); library(lmtest) })
given <- commandArgs(TRUE)
if (!length(given)) stop("Usage: Rscript random_models.R PATH_TO_REPORT [COUNT=1000] [SEED=1] [MOST_ROWS=2000]")
setting <- replace(c("", 1000, 1, 2000), seq_along(given), given)
TOLERANCE <- 1e-6
RANK <- 1e-10 # lm's own 1e-7 drops columns that are merely ill-conditioned, which Leastwise keeps.
TERMS <- c("x", "z", "u", "b", "f", "g", "h", "factor(k)", "x * f", "z * g", "x:g", "b * z", "x * z", "b:f", "f * g",
  "f:g", "g * h", "h + f:h", "x * g * h", "z:g:h", "b * g * h", "f:g:h", "(x + b + h)^2", "log(u)", "log(u):h",
  "sqrt(u)", "x + I(x^2)", "I(z / u)", "poly(v, 3)", "poly(v, 2) * h", "poly(v, 2, raw = TRUE)", "x + twin",
  "b + I(1 - b)", "f + coarse", "far")
pick <- function(...) sample(c(...), 1)

draw_data <- function(n) {
  number <- function(offset) signif(10^pick(-6:6) * (rnorm(n) + offset), 9)
  labels <- c("a", "A", "b", "B", "ab", "Ac", "east", "North", "south", "West", "Zed", "zoo")
  category <- function(k) sample(sample(labels, k), n, TRUE, prob = (1:k)^-pick(0, 1, 3))
  d <- data.frame(x = number(pick(0, 3, -10, 100)), z = number(pick(0, 1, -30)), v = number(pick(0, 5)),
    u = signif(rlnorm(n, pick(-3:8)), 7), far = number(1e5), b = rbinom(n, 1, pick(0.1, 0.5)),
    f = category(pick(2:12)), g = category(pick(2:5)), h = category(pick(2:3)), k = sample(c(2, 10, -1), n, TRUE),
    w = signif(10^pick(-3:3) * rlnorm(n), 6), times = sample(0:3, n, TRUE), id = sample(pick(2:40), n, TRUE))
  signal <- scale(d$x)[, 1] + d$b + match(d$f, labels) / 6
  d$y <- signif(10^pick(-6:6) * (pick(0, 20, 1000) + pick(0, 1, 10) * signal + rt(n, 5) * (1 + d$b)), 9)
  d <- transform(d, twin = 3 * x - signif(sd(x), 2), coarse = ifelse(f %in% labels[1:6], "low", "high"))
  if (runif(1) < 0.3) d$w[runif(n) < 0.1] <- 0
  if (runif(1) < 0.2) d$u[pick(1:n)] <- -1 # Has no log and no root.
  if (runif(1) < 0.2) d$y[d$f == pick(d$f)] <- NA # Loses a level, at times the reference.
  for (name in setdiff(names(d), "v")) if (runif(1) < 0.2) d[runif(n) < 0.08, name] <- NA # R's poly refuses NA.
  d
}

draw_options <- function() c(
  se = pick("classical", "classical", paste0("hc", 0:3), "cluster:id", paste0("hac:", pick(0:5))),
  level = pick(0.9, 0.95, 0.99), filter = if (runif(1) < 0.15) "k > 0",
  sample(list(NULL, c(weights = "w"), c(freq = "times"), c(weights = "w", freq = "times"), c(estimator = "percentage")),
    1, prob = c(10, 5, 1, 1, 1))[[1]])

fit_in_r <- function(d, formula, o) {
  # The order of an English locale (a, A, b, B), whatever this one is.
  sorted <- function(x) x[order(tolower(x), chartr("a-zA-Z", "A-Za-z", x), method = "radix")]
  d[] <- lapply(d, function(x) if (is.character(x)) factor(x, sorted(unique(x))) else x)
  w <- if (!is.null(o$weights)) d$w else if (!is.null(o$estimator)) d$y^-2 else rep(1, nrow(d))
  # A row of weight 0 or with no cluster is dropped before levels and n are counted. A frequency repeats its row.
  times <- (w > 0) * (o$se != "cluster:id" | !is.na(d$id)) * (is.null(o$filter) | d$k > 0)
  if (!is.null(o$freq)) times <- times * d$times
  rows <- rep(seq_len(nrow(d)), replace(times, is.na(times), 0))
  do.call(lm, list(as.formula(formula), d, subset = rows, weights = w, tol = RANK, x = TRUE, y = TRUE))
}

# Each figure is R's value, and the size below which its error counts absolutely. NA stands for null.
figure <- function(value, size = 0) list(value = unname(value), size = size)

expected <- function(fit, d, o) {
  kept <- !is.na(coef(fit)); b <- coef(fit)[kept]; n <- nobs(fit); p <- fit$rank; w <- weights(fit); s <- summary(fit)
  rows <- as.integer(sub("\\..*", "", names(fit$y))); intercept <- attr(terms(fit), "intercept"); h <- hat(fit$qr)
  # sandwich squares the design's condition number, so it is given orthonormal columns and its answer is mapped back.
  # It also takes scores under 2e-16 as 0 in any units, which the scales drawn here stay clear of.
  q <- qr.Q(fit$qr)[, 1:p, drop = FALSE]; back <- backsolve(qr.R(fit$qr), diag(p), p)
  plain <- lm(I(fit$y * sqrt(w)) ~ 0 + q); lone <- h > 1 - 1e-10; lags <- as.integer(sub("hac:", "", o$se))
  middle <- switch(sub(":.*", "", o$se), classical = vcov(plain), hc0 = , hc1 = vcovHC(plain, toupper(o$se)),
    hc2 = , hc3 = if (!any(lone)) vcovHC(plain, toupper(o$se)), # They would divide by 1 - 1.
    cluster = if (length(unique(d$id[rows])) > 1) vcovCL(plain, d$id[rows], "HC1"), # Stata's factor.
    hac = if (is.null(o$freq) && lags < n) NeweyWest(plain, lags, prewhite = FALSE, adjust = TRUE))
  if (is.null(middle)) middle <- matrix(NA, p, p)
  df <- if (o$se == "cluster:id") length(unique(d$id[rows])) - 1 else n - p
  classical <- s$sigma * sqrt(rowSums(back^2)); se <- sqrt(abs(diag(back %*% middle %*% t(back))))
  se[which(se < 3e-8 * classical)] <- 0 # A variance that is only rounding error is 0, and has no test.
  t <- ifelse(se > 0, b / se, NA); margin <- ifelse(se > 0, se, NA) * qt((1 + as.numeric(o$level)) / 2, df)
  slopes <- setdiff(1:p, intercept); part <- middle[slopes, slopes, drop = FALSE]; effects <- coef(plain)[slopes]
  testable <- length(slopes) && !anyNA(part) && min(eigen(part, TRUE)$values) > 1e-13 * s$sigma^2
  f <- if (testable) sum(effects * solve(part, effects)) / length(slopes) else NA
  u <- colSums(tail(back, 2)); variance <- sum(u * middle %*% u) # The restriction: the last two estimates add up to 0.
  wald <- if (isTRUE(variance > 1e-13 * s$sigma^2 * sum(u^2))) sum(tail(b, 2))^2 / variance else NA
  term <- function(value, size = 0) figure(replace(coef(fit), kept, value), replace(coef(fit), kept, size))
  common <- list(terms.estimate = term(b, classical), terms.se = term(se), terms.t = term(t, 1),
    terms.p = term(2 * pt(-abs(t), df)), terms.low = term(b - margin, se), terms.high = term(b + margin, se),
    model.n = figure(n), model.df_residual = figure(n - p), model.r_squared = figure(s$r.squared, 1e-3),
    model.adj_r_squared = figure(s$adj.r.squared, 1e-3), model.sigma = figure(s$sigma),
    model.ss_residual = figure(deviance(fit)), model.aic = figure(AIC(fit), 1), model.bic = figure(BIC(fit), 1),
    model.f = figure(f, 1), model.f_p = figure(pf(f, length(slopes), df, lower.tail = FALSE)),
    tests.restriction.statistic = figure(wald, 1), tests.restriction.p = figure(pf(wald, 1, df, lower.tail = FALSE)),
    rows.row = figure(unique(rows)), rows.residual = figure(resid(fit)[!duplicated(rows)], sd(resid(fit))),
    rows.fitted = figure(fitted(fit)[!duplicated(rows)], sd(resid(fit))))
  if (any(c("weights", "freq", "estimator") %in% names(o))) return(common)
  x <- fit$x[, kept, drop = FALSE]; spread <- apply(x, 2, sd); constant <- 1:p == intercept
  c(common, diagnostics(plain, q, x[, spread > 0, drop = FALSE], intercept), list(rows.leverage = figure(h, 1e-3),
    terms.standardized = term(ifelse(constant, NA, b * spread / sd(fit$y)), classical * spread / sd(fit$y)),
    terms.vif = term(ifelse(constant | !intercept, NA, rowSums(back^2) * spread^2 * (n - 1))),
    rows.studentized = figure(ifelse(lone, NA, rstudent(plain)), 1),
    rows.cooks = figure(ifelse(lone, NA, cooks.distance(plain)), 1e-3)))
}

diagnostics <- function(plain, q, x, intercept) {
  e <- resid(plain) / sigma(plain); n <- length(e); x <- scale(x)
  chi <- function(statistic, df) c(statistic, pchisq(statistic, df, lower.tail = FALSE))
  # Among White's many redundant products lm keeps some that are only rounding error, so this QR pivots fully.
  on_squares <- function(columns) {
    aux <- qr(cbind(1, columns), LAPACK = TRUE); pivots <- abs(diag(aux$qr)); rank <- sum(pivots > 1e-13 * pivots[1])
    y <- e^2 - mean(e^2)
    if (rank > 1 && rank < n) chi(n * sum(qr.qty(aux, y)[1:rank]^2) / sum(y^2), rank - 1) else c(NA, NA)
  }
  pairs <- which(upper.tri(diag(ncol(x)), TRUE), TRUE); k <- ncol(q) - intercept
  # Powers of fitted values far from 0 are collinear, so lm is given other columns with the same span.
  u <- drop(scale(fitted(plain))); f <- if (sum(qr.resid(plain$qr, rep(1, n))^2) < 1e-18 * n) u else fitted(plain)
  # With a mean for each distinct row the powers add nothing, but lm may keep their rounding error.
  varies <- k > 0 && nrow(unique(x)) > ncol(q) && sd(fitted(plain)) > 1e-12 * max(abs(fitted(plain)))
  gain <- if (varies) anova(lm(e ~ 0 + q), lm(e ~ 0 + q + I(f * u) + I(f * u^2), tol = RANK))[2, ]
  # dwtest's exact p fails past about 100 rows, so Imhof's integral stands in. Past 600 rows both use a normal curve.
  watson <- dwtest(plain, exact = FALSE)
  if (n <= 600) {
    roots <- svd(diff(qr.Q(plain$qr, TRUE)[, -(1:ncol(q))]), 0, 0)$d^2 - watson$statistic
    imhof <- function(u) sin(colSums(atan(roots %o% u)) / 2) / u / exp(colSums(log1p((roots %o% u)^2)) / 4)
    watson$p.value <- 0.5 - integrate(imhof, 0, Inf, rel.tol = 1e-11, subdivisions = 1000)$value / pi
  }
  moment <- function(k) mean((e - mean(e))^k) / mean((e - mean(e))^2)^(k / 2)
  pair <- function(test) c(test$statistic, test$p.value)
  tests <- list(breusch_pagan = on_squares(x), durbin_watson = pair(watson), breusch_godfrey = pair(bgtest(plain)),
    white = if (k * (k + 3) / 2 <= 500) on_squares(cbind(x, x[, pairs[, 1]] * x[, pairs[, 2]])) else c(NA, NA),
    reset = if (varies && gain$Res.Df > 0) c(gain$F, gain$`Pr(>F)`) else c(NA, NA),
    shapiro_wilk = if (n <= 5000) pair(shapiro.test(e)) else c(NA, NA),
    jarque_bera = chi(n / 6 * (moment(3)^2 + (moment(4) - 3)^2 / 4), 2))
  figures <- unlist(lapply(tests, function(x) list(statistic = figure(x[1], 1), p = figure(x[2]))), FALSE)
  figures$durbin_watson.p$size <- 1e-3 # The integral's error is absolute.
  setNames(figures, paste0("tests.", names(figures)))
}

differences <- function(report, figures) unlist(Map(function(name, figure) {
  ours <- as.numeric(Reduce(`[[`, strsplit(name, ".", fixed = TRUE)[[1]], report)); theirs <- figure$value
  if (!length(ours)) ours <- NA
  if (startsWith(name, "rows.")) theirs <- head(theirs, 10000) # The report lists no more.
  if (length(ours) != length(theirs)) return(sprintf("%s: %d values, R %d", name, length(ours), length(theirs)))
  allowed <- TOLERANCE * pmax(abs(theirs), figure$size, 1e-290)
  # Far in a tail, p magnifies its statistic's error by about -log p.
  if (grepl("[._]p$", name)) allowed <- allowed * pmax(1, -log(pmax(theirs, figure$size, 1e-290)))
  at <- which(is.na(ours) != is.na(theirs) | abs(ours - theirs) > allowed)
  compared <<- compared + sum(!is.na(ours) & !is.na(theirs))
  if (length(at)) sprintf("%s[%d]: %.12g, R %.12g (%d in all)", name, at[1], ours[at[1]], theirs[at[1]], length(at))
}, names(figures), figures))

set.seed(as.integer(setting[3])); models <- compared <- failed <- redrawn <- 0
while (models < as.integer(setting[2])) {
  file <- file.path(dirname(tempdir()), sprintf("random_model_%s_%d.csv", setting[3], models + 1))
  write.csv(draw_data(round(as.integer(setting[4]) * 250^(runif(1) - 1))), file, row.names = FALSE, na = "")
  d <- read.csv(file, na.strings = ""); o <- as.list(draw_options())
  formula <- paste("y ~", paste(c(if (runif(1) < 0.2) "0", sample(TERMS, pick(1:4))), collapse = " + "))
  # Nothing to compare with: lm refuses a category of one level, and the tests need a few degrees of freedom.
  fit <- tryCatch(suppressWarnings(fit_in_r(d, formula, o)),
    error = function(e) if (!grepl("2 or more levels|0 \\(non-NA\\) cases", e$message)) stop(e))
  if (is.null(fit) || !fit$rank || length(coef(fit)) > 500 || nrow(unique(fit$model)) < fit$rank + 3) {
    redrawn <- redrawn + 1; next
  }
  last <- tail(which(!is.na(coef(fit))), 2) - attr(terms(fit), "intercept")
  o$test <- paste(paste0("b", last, collapse = " + "), "= 0")
  words <- shQuote(c(file, formula, paste0(names(o), "=", o)))
  output <- suppressWarnings(system2(setting[1], words, stdout = TRUE, stderr = FALSE))
  found <- if (!is.null(attr(output, "status"))) "refused" else {
    report <- jsonlite::parse_json(paste(output, collapse = ""), simplifyVector = TRUE)
    c(if (!identical(report$terms$name, names(coef(fit)))) "terms.name",
      differences(report, suppressWarnings(expected(fit, d, o))))
  }
  models <- models + 1; failed <- failed + (length(found) > 0)
  if (length(found)) cat(setting[1], words, paste("\n ", found), "\n") else unlink(file)
}
cat(sprintf("%d models and %d figures compared; %d models differ; %d redrawn.\n", models, compared, failed, redrawn))
quit(status = failed > 0)
