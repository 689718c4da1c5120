# Writes expected.json and the Stata files in tests/files, which are committed so that the tests need no R.
# From the project's root: Rscript tests/reference/reference.R
# Needs jsonlite, sandwich, lmtest, car and foreign.
suppressMessages({
  library(sandwich)
  library(lmtest)
  library(car)
})

example <- function(id) read.csv(sprintf("assets/examples/%s.csv", id), na.strings = "", stringsAsFactors = TRUE)
pair <- function(test) unname(c(test$statistic, test$p.value))
f_pair <- function(table) c(table$F[2], table$`Pr(>F)`[2])
first <- function(x) unname(head(x, 8))
fit_of <- function(id, model) do.call(lm, list(as.formula(model), data = example(id)))

# `ours` is the formula as Leastwise takes it, where that differs from R's.
fitted_case <- function(id, model, ours = model) {
  fit <- fit_of(id, model)
  s <- summary(fit)
  list(
    data = id, model = ours, names = I(names(coef(fit))), coefficients = unname(cbind(coef(s), confint(fit, level = 0.9))),
    summary = unname(c(nobs(fit), s$r.squared, s$adj.r.squared, s$sigma, s$fstatistic[1], deviance(fit), AIC(fit), BIC(fit))),
    fitted = first(fitted(fit)), residuals = first(resid(fit))
  )
}

diagnosed_case <- function(id, model) {
  fit <- fit_of(id, model)
  e <- resid(fit)
  n <- length(e)
  x <- model.matrix(fit)[, -1]
  y <- fitted(fit) + e
  hat <- fitted(fit)
  n_r_squared <- function(aux) {
    statistic <- n * summary(aux)$r.squared
    c(statistic, pchisq(statistic, aux$rank - 1, lower.tail = FALSE))
  }
  moment <- function(k) mean(e^k) / mean(e^2)^(k / 2)
  jarque_bera <- n / 6 * (moment(3)^2 + (moment(4) - 3)^2 / 4)
  inflation <- vif(fit)
  dropped <- drop1(fit, test = "F")
  list(
    data = id, model = model,
    koenker = pair(bptest(fit)), pagan = pair(bptest(fit, studentize = FALSE)),
    pagan_fitted = unname(unlist(ncvTest(fit)[c("ChiSquare", "p")])),
    white = n_r_squared(lm(e^2 ~ polym(scale(x), degree = 2, raw = TRUE))), white_fitted = n_r_squared(lm(e^2 ~ poly(hat, 2))),
    reset = lapply(2:4, function(highest) f_pair(anova(lm(y ~ x), lm(y ~ x + poly(hat, highest))))),
    squares = f_pair(anova(lm(y ~ x), lm(y ~ x + I(scale(x)^2)))),
    godfrey = lapply(c(1, 4), function(order) pair(bgtest(fit, order = order))),
    watson = unname(dwtest(fit, exact = FALSE)$statistic),
    shapiro = pair(shapiro.test(e)), jarque_bera = c(jarque_bera, pchisq(jarque_bera, 2, lower.tail = FALSE)),
    autocorrelations = drop(acf(e, 4, plot = FALSE)$acf)[-1],
    influence = first(cbind(hatvalues(fit), mahalanobis(x, colMeans(x), cov(x), tol = 0), rstandard(fit), rstudent(fit), cooks.distance(fit), dffits(fit))),
    dfbetas = first(dfbetas(fit)),
    vif = unname(diag(solve(cor(x)))), gvif = unname(if (is.matrix(inflation)) inflation[, 1] else inflation),
    condition = kappa(apply(model.matrix(fit), 2, function(column) column / sqrt(sum(column^2))), exact = TRUE),
    correlations = unname(cor(x)[1, ]),
    standardized = unname(coef(fit)[-1] * apply(x, 2, sd) / sd(y)),
    sequential = unname(as.matrix(head(anova(fit), -1)[, c(2, 4, 5)])),
    joint = unname(cbind(dropped$`F value`, dropped$`Pr(>F)`, dropped$`Sum of Sq` / dropped$RSS)[-1, ]),
    added = first(cbind(resid(lm(x[, 1] ~ x[, -1])), resid(lm(y ~ x[, -1])))),
    correlation = unname(unlist(cor.test(x[, 1], y)[c("estimate", "statistic", "p.value", "conf.int")])),
    smoother_ends = lowess(hat, e, iter = 0, delta = 0)$y[c(1, n)],
    scores = first(qnorm(ppoints(n)))
  )
}

errors_case <- function(id, model, se, covariance, restriction, df = NULL) {
  fit <- fit_of(id, model)
  v <- covariance(fit)
  df <- if (is.null(df)) df.residual(fit) else df
  wald <- linearHypothesis(fit, strsplit(restriction, ", ")[[1]], vcov. = v)
  list(
    data = id, model = model, se = se, test = restriction,
    coefficients = unname(cbind(unclass(coeftest(fit, v, df = df))[, ], coefci(fit, vcov. = v, df = df))),
    wald = c(wald$F[2], pf(wald$F[2], wald$Df[2], df, lower.tail = FALSE))
  )
}

watson_case <- function(id, model) {
  tails <- sapply(c("greater", "two.sided", "less"), function(side) dwtest(fit_of(id, model), alternative = side, exact = TRUE, iterations = 200)$p.value)
  list(data = id, model = model, tails = unname(tails))
}

distributions <- function() {
  areas <- c(1e-12, 0.001, 0.025, 0.4, 0.9)
  row <- function(kind, a, b, quantile, above, density) {
    x <- quantile(areas)
    list(kind = kind, a = a, b = b, x = x, above = above(x), density = density(x))
  }
  f <- function(a, b) row("F", a, b, function(p) qf(p, a, b, lower.tail = FALSE), function(x) pf(x, a, b, lower.tail = FALSE), function(x) df(x, a, b))
  c(
    list(row("z", 0, 0, function(p) -qnorm(p), function(x) pnorm(-x), dnorm)),
    lapply(c(1, 2.5, 13, 1e3, 1e6, 1e7), function(a) row("t", a, 0, function(p) -qt(p, a), function(x) pt(-x, a), function(x) dt(x, a))),
    lapply(c(1, 4, 500, 1e5), function(a) row("chi", a, 0, function(p) qchisq(p, a, lower.tail = FALSE), function(x) pchisq(x, a, lower.tail = FALSE), function(x) dchisq(x, a))),
    list(f(1, 1), f(2, 13), f(10, 1e6), f(499, 3e5), f(1e5, 1e5))
  )
}

# What the tabs show, to be compared at the precision shown.
shown <- function() {
  cps <- example("cps1985")
  penguins <- example("penguins")
  stackloss <- example("stackloss")
  wage <- lm(log(wage) ~ education + gender, cps)
  case <- data.frame(education = 16, gender = "female")
  curve <- lm(log(wage) ~ education + experience + I(experience^2), cps)
  turn <- deltaMethod(curve, "-b2 / (2 * b3)", parameterNames = paste0("b", 0:3))
  combination <- function(fit, weights) c(sum(weights * coef(fit)), sqrt(drop(weights %*% vcov(fit) %*% weights)))
  sic <- example("sic33")
  free <- lm(log(output) ~ log(labor) + log(capital), sic)
  bound <- lm(log(output / capital) ~ log(labor / capital), sic)
  mass <- na.omit(penguins$body_mass_g)
  set.seed(1)
  engel <- example("engel")
  resampled <- replicate(20000, coef(lm.fit(cbind(1, engel$income[rows <- sample(235, replace = TRUE)]), engel$foodexp[rows]))[2])
  cars <- example("mtcars")
  shuffled <- replicate(200000, abs(cor(cars$qsec, sample(cars$gear))))
  list(
    logged = unname(c(predict(wage, case, interval = "confidence"), predict(wage, case, interval = "prediction")[-1])),
    smeared = unname(exp(predict(wage, case)) * mean(exp(resid(wage)))),
    turning = turn$Estimate + c(0, -1, 1) * qt(0.975, df.residual(curve)) * turn$SE,
    slope_of_square = combination(curve, c(0, 0, 1, 2 * median(cps$experience))),
    slope_by_group = combination(lm(wage ~ education * gender, cps), c(0, 1, 0, 1)),
    slope_by_number = combination(lm(wage ~ education * experience, cps), c(0, 1, 0, 10)),
    gap_by_group = combination(lm(wage ~ gender * union, cps), c(0, 1, 0, 1)),
    slope_of_log = combination(lm(foodexp ~ log(income), engel), c(0, 1 / median(engel$income))),
    elasticities = unname(c(
      coef(lm(foodexp ~ income, engel))[2] * mean(engel$income) / mean(engel$foodexp), coef(free)[2],
      coef(wage)[2] * mean(cps$education), coef(lm(foodexp ~ log(income), engel))[2] / mean(engel$foodexp)
    )),
    restricted = unname(c(coef(bound), 1 - coef(bound)[2], deviance(bound))), combination = combination(free, c(0, 1, 1)),
    chow_groups = f_pair(anova(lm(wage ~ education, cps), lm(wage ~ education * ethnicity, cps))),
    chow_break = f_pair(anova(lm(infl ~ unemp, example("us_macro")), lm(infl ~ unemp * (year >= 1984), example("us_macro")))),
    without = unname(coef(lm(stack_loss ~ ., stackloss[-c(4, 21), ]))),
    summary = unname(c(length(mass), 2, mean(mass), sd(mass), quantile(mass))),
    by_group = unname(tapply(penguins$body_mass_g, penguins$species, mean, na.rm = TRUE)),
    frequencies = hist(mass, seq(2500, 6500, 500), plot = FALSE)$counts,
    pearson = cor(penguins$body_mass_g, penguins$bill_depth_mm, use = "complete"),
    spearman = cor(penguins$body_mass_g, penguins$bill_depth_mm, use = "complete", method = "spearman"),
    bootstrap = unname(c(sd(resampled), quantile(resampled, c(0.025, 0.975)))),
    permutation = mean(shuffled >= abs(cor(cars$qsec, cars$gear)))
  )
}

robust <- function(type) function(fit) vcovHC(fit, type)
schools <- "score ~ stratio + english + income"
expected <- list(
  fits = list(
    fitted_case("treasury", "bond10 ~ fed_funds + tbill3m"),
    fitted_case("ten_points", "y ~ x - 1"),
    fitted_case("longley", "employed ~ . - year"),
    fitted_case("cps1985", "log(wage) ~ education * gender + occupation + experience + I(experience^2)", "ln(wage) ~ education * gender + occupation + experience + experience^2"),
    fitted_case("cps1985", "wage ~ 0 + sector + union:education"),
    fitted_case("cps1985", "wage ~ gender + gender:region + relevel(ethnicity, ref = \"other\")"),
    fitted_case("cps1985", "sqrt(wage) ~ (education + gender + union)^2 + I(age > 40)"),
    fitted_case("penguins", "body_mass_g ~ flipper_length_mm * species * sex"),
    fitted_case("mtcars", "I(1/mpg) ~ factor(cyl) + poly(wt, 3) + scale(hp) + log10(disp)"),
    fitted_case("mtcars", "mpg ~ poly(hp, 2, raw = TRUE) + ifelse(am == 1 & vs == 0, 1, 0) + abs(qsec - 18)"),
    fitted_case("mroz", "log(wage) ~ educ + exp(-exper) + log1p(kidslt6)")
  ),
  diagnostics = list(
    diagnosed_case("treasury", "bond10 ~ fed_funds + tbill3m"),
    diagnosed_case("stackloss", "stack_loss ~ air_flow + water_temp + acid_conc"),
    diagnosed_case("cps1985", "log(wage) ~ education + experience + occupation"),
    diagnosed_case("penguins", "body_mass_g ~ flipper_length_mm + sex"),
    diagnosed_case("house_prices", "price ~ lotsize + bedrooms + aircon")
  ),
  errors = c(
    lapply(0:3, function(k) errors_case("caschools", schools, paste0("hc", k), robust(paste0("HC", k)), "stratio = 0, english = income")),
    list(
      errors_case("caschools", schools, "classical", vcov, "2 * stratio + english = -1"),
      errors_case("caschools", schools, "cluster:county", function(fit) vcovCL(fit, example("caschools")$county, type = "HC1"), "stratio = 0, income = 1", 44),
      errors_case("us_macro", "infl ~ unemp + tbilrate", "hac:6", function(fit) NeweyWest(fit, 6, prewhite = FALSE, adjust = TRUE), "tbilrate = 1")
    )
  ),
  watson = list(watson_case("treasury", "bond10 ~ fed_funds"), watson_case("stackloss", "stack_loss ~ air_flow"), watson_case("hald_cement", "y ~ x1 + x2"), watson_case("mtcars", "qsec ~ wt + hp")),
  distributions = distributions(),
  shown = shown()
)
writeLines(jsonlite::toJSON(expected, digits = I(13), auto_unbox = TRUE), "tests/reference/expected.json")

survey <- data.frame(
  wage = c(10.5, NA, 7.25, 12), grade = factor(c("low", "high", "low", "mid"), c("low", "mid", "high")),
  town = c("Ely", "Bath", "Ely", "York"), hired = as.Date(c("2020-02-29", "1959-12-31", NA, "2001-09-01"))
)
attr(survey, "var.labels") <- c("Hourly wage", "Pay grade", "Town", "Day hired")
for (version in c(7, 10)) {
  path <- sprintf("tests/files/survey%d.dta", version)
  foreign::write.dta(survey, path, version = version)
  # R gives a date a number's format, where Stata gives it %td.
  bytes <- readBin(path, "raw", file.size(path))
  bytes[max(grepRaw("%9.0g", bytes, fixed = TRUE, all = TRUE)) + 0:4] <- c(charToRaw("%td"), as.raw(c(0, 0)))
  writeBin(bytes, path)
}
