# Writes estimators.json, which is committed so that the tests need no R.
# From the project's root: Rscript tests/reference/estimators.R
# Needs jsonlite, AER, quantreg, leaps and nlme.
suppressMessages({
  library(AER)
  library(quantreg)
  library(leaps)
})

example <- function(id) read.csv(sprintf("assets/examples/%s.csv", id), na.strings = "", stringsAsFactors = TRUE)
schools <- example("caschools"); cars <- example("mtcars"); engel <- example("engel"); mroz <- example("mroz")
cps <- example("cps1985"); macro <- example("us_macro"); hald <- example("hald_cement"); treasury <- example("treasury")
repeated <- cars[rep(seq_len(nrow(cars)), cars$carb), ]
tight <- list(epsilon = 1e-15, maxit = 200)

# `link` is the query that asks Leastwise for the same fit.
case <- function(link, fit, v = vcov(fit), df = df.residual(fit), model = NULL, ...) {
  table <- coeftest(fit, v, df = df)
  list(link = link, estimate = unname(table[, 1]), se = unname(table[, 2]), p = unname(table[, 4]),
       high = unname(coefci(fit, vcov. = v, df = df)[, 2]), model = model, ...)
}
weighted <- function(link, fit, ...) {
  s <- summary(fit)
  case(link, fit, ..., model = list(n = nobs(fit), r_squared = s$r.squared, adj_r_squared = s$adj.r.squared, sigma = s$sigma, aic = AIC(fit), bic = BIC(fit)))
}
binary <- function(link, fit, ...) case(link, fit, ..., df = Inf, model = list(n = nobs(fit), aic = AIC(fit), bic = BIC(fit), log_likelihood = c(logLik(fit))))

by_size <- lm(score ~ stratio + income, schools, weights = students)
counted <- lm(mpg ~ wt + factor(am), repeated)
plain <- lm(foodexp ~ income, engel)
logit <- glm(inlf ~ educ + age + I(age^2) + factor(city), binomial, mroz, control = tight)
probit <- glm(union ~ wage + gender, binomial("probit"), cps, control = tight)
iv <- ivreg(log(wage) ~ educ + exper | motheduc + fatheduc + exper, data = mroz)
two <- ivreg(score ~ stratio + english | lunch + income + calworks, data = schools, weights = students)
power <- nls(foodexp ~ a * income^b, engel, list(a = 2, b = 0.8), control = list(tol = 1e-8))
decay <- nls(mpg ~ a + b * exp(-k * wt), cars, list(a = 8, b = 45, k = 0.4), weights = cyl, control = list(tol = 1e-7))

# Generalised least squares at a fixed correlation, by nlme, until that is the residuals' own.
prais <- function(link, d) {
  e <- resid(lm(infl ~ unemp, d)); follows <- which(diff(d$t) == 1)
  for (round in 1:60) {
    rho <- sum(e[follows] * e[follows + 1]) / sum(e[follows]^2)
    fit <- nlme::gls(infl ~ unemp, d, nlme::corAR1(rho, ~t, fixed = TRUE))
    e <- c(resid(fit))
  }
  case(link, fit, df = nrow(d) - 2, model = list(rho = rho))
}
macro$t <- seq_len(nrow(macro))

# The normal-inverse-gamma update, in its textbook form.
bayes <- local({
  fit <- lm(bond10 ~ fed_funds + tbill3m, treasury); X <- model.matrix(fit); y <- treasury$bond10
  mean <- c(0, 0, 1); precision <- diag(c(0, sigma(fit) / c(2.5 * sd(y) / sd(X[, 2]), 0.2))^2)
  V <- solve(crossprod(X) + precision); b <- V %*% (crossprod(X, y) + precision %*% mean)
  se <- sqrt(diag(V) * drop(sum(y^2) + mean %*% precision %*% mean - t(b) %*% solve(V, b)) / 15)
  list(link = "data=treasury&estimator=bayes&prior.mean.tbill3m=1&prior.sd.tbill3m=0.2", estimate = c(b), se = unname(se), high = c(b + qt(0.975, 15) * se))
})
quantile_case <- function(link, fit) list(link = link, estimate = unname(coef(fit)))
diagnostics <- summary(iv, diagnostics = TRUE)$diagnostics

average <- function(fit, d, name, from, to, run = 1) {
  effect <- function(b) {
    at <- function(value) fit$family$linkinv(model.matrix(formula(fit), replace(d, name, list(value))) %*% b)
    mean(at(to) - at(from)) / run
  }
  gradient <- sapply(seq_along(coef(fit)), function(j) { h <- 1e-5 * abs(coef(fit)[j]) * (seq_along(coef(fit)) == j); (effect(coef(fit) + h) - effect(coef(fit) - h)) / (2 * sum(h)) })
  c(effect(coef(fit)), sqrt(drop(gradient %*% vcov(fit) %*% gradient)))
}
level <- function(name) factor(rep(name, nrow(cps)), levels(cps$gender))
index <- predict(logit, data.frame(educ = 16, age = 35, city = 1), se.fit = TRUE)

search <- function(link, d, scope, direction, k) {
  start <- lm(if (direction == "backward") scope else update(scope, . ~ 1), d)
  start$call$data <- d
  found <- step(start, scope, direction = direction, k = k, trace = 0)
  list(link = link, terms = I(attr(terms(found), "term.labels")), steps = nrow(found$anova) - 1, aic = AIC(found, k = k))
}
wide <- log(wage) ~ education * gender + experience * union + occupation + region + married + ethnicity
subsets <- summary(regsubsets(mpg ~ cyl + disp + hp + drat + wt + qsec + vs + am + gear + carb, cars, nvmax = 10))
small <- lm(log(wage) ~ educ, mroz); large <- lm(log(wage) ~ educ + exper + age, mroz); logged <- lm(log(foodexp) ~ log(income), engel)
first <- lm(mpg ~ wt + hp, cars[1:24, ]); all <- lm(mpg ~ wt + hp, cars)
index_of <- function(fit, back = identity) sqrt(1 - sum((cars$mpg - back(fitted(fit)))^2) / sum((cars$mpg - mean(cars$mpg))^2))
set.seed(1)
big <- data.frame(x = (1:30000 * 7919) %% 1009 / 100); big$y <- big$x + (1 + big$x) * ((1:30000)^2 %% 10007 / 10007)

expected <- list(
  fits = list(
    weighted("data=caschools&model=score ~ stratio + income&weights=students", by_size),
    weighted("data=caschools&model=score ~ stratio + income&weights=students&se=hc3", by_size, vcovHC(by_size, "HC3")),
    weighted("data=caschools&model=score ~ stratio + income&weights=students&se=cluster:county", by_size, vcovCL(by_size, schools$county, type = "HC1"), 44),
    weighted("data=mtcars&model=mpg ~ 0 + wt + hp&weights=cyl", lm(mpg ~ 0 + wt + hp, cars, weights = cyl)),
    weighted("data=mtcars&model=mpg ~ wt + factor(am)&freq=carb", counted),
    weighted("data=mtcars&model=mpg ~ wt + factor(am)&freq=carb&se=hc2", counted, vcovHC(counted, "HC2")),
    weighted("data=mtcars&model=mpg ~ wt + factor(am)&freq=carb&se=cluster:cyl", counted, vcovCL(counted, repeated$cyl, type = "HC1"), 2),
    weighted("data=mtcars&model=mpg ~ wt&freq=carb&weights=hp", lm(mpg ~ wt, repeated, weights = hp)),
    weighted("data=engel&estimator=percentage", lm(foodexp ~ income, engel, weights = 1 / foodexp^2)),
    weighted("data=engel&estimator=fgls", lm(foodexp ~ income, engel, weights = exp(-fitted(lm(log(resid(plain)^2) ~ engel$income))))),
    prais("data=us_macro&model=infl ~ unemp&estimator=prais", na.omit(macro[c("infl", "unemp", "t")])),
    prais("data=us_macro&model=infl ~ unemp&estimator=prais&exclude=20,21,90", na.omit(macro[-c(20, 21, 90), c("infl", "unemp", "t")])),
    case("data=mroz&model=log(wage) ~ educ + exper | motheduc + fatheduc + exper", iv, model = list(n = 428, sigma = iv$sigma), tests = unname(diagnostics[, 3:4])),
    case("data=mroz&model=log(wage) ~ educ + exper | motheduc + fatheduc + exper&se=hc1", iv, vcovHC(iv, type = "HC1")),
    case("data=caschools&model=score ~ stratio + english | lunch + income + calworks&weights=students", two),
    binary("data=mroz&model=inlf ~ educ + age + I(age^2) + factor(city)&estimator=logit", logit),
    binary("data=cps1985&model=union ~ wage + gender&estimator=probit", probit),
    binary("data=cps1985&model=union ~ wage + gender&estimator=probit&se=hc1", probit, vcovHC(probit, "HC1")),
    binary("data=mtcars&model=I(am + 1) ~ wt&estimator=logit&freq=carb", glm(am ~ wt, binomial, repeated, control = tight)),
    case("data=engel&model=foodexp ~ a * income^b&estimator=nls&start=a = 1, b = 0", power, model = list(sigma = sigma(power))),
    case("data=mtcars&model=mpg ~ a + b * exp(-k * wt)&estimator=nls&start=a = 0, b = 10, k = 1&weights=cyl", decay),
    bayes,
    quantile_case("data=engel&estimator=lad", rq(foodexp ~ income, 0.5, engel)),
    quantile_case("data=stackloss&model=stack_loss ~ .&estimator=quantile:0.5", rq(stack_loss ~ ., 0.5, example("stackloss"))),
    quantile_case("data=caschools&model=score ~ stratio + english + poly(income, 2)&estimator=quantile:0.13&weights=students", rq(score ~ stratio + english + poly(income, 2), 0.13, schools, weights = students)),
    quantile_case("data=mtcars&model=mpg ~ wt + hp&estimator=quantile:0.7&freq=carb", rq(mpg ~ wt + hp, 0.7, repeated))
  ),
  tied = suppressWarnings(rq(wage ~ education + gender + occupation, 0.25, cps))$rho,
  bootstrap = unname(coef(summary(rq(foodexp ~ income, 0.5, engel), se = "boot", R = 20000))[, 2]),
  kernel = unname(coef(summary(rq(y ~ x, 0.75, big), se = "ker"))[, 1:2]),
  lowess = lapply(c(0.1, 2 / 3), function(f) with(cps, approx(lowess(age, wage, f), xout = age[1:8], ties = mean)$y)),
  lowess_spaced = with(engel, approx(lowess(income, foodexp, 0.3), xout = income[1:8], ties = mean)$y),
  margins = c(average(probit, cps, "wage", cps$wage - 1e-4, cps$wage + 1e-4, 2e-4), average(probit, cps, "gender", level("female"), level("male"))),
  margin_of_square = average(logit, mroz, "age", mroz$age - 1e-3, mroz$age + 1e-3, 2e-3),
  odds = unname(exp(c(coef(logit)[2], confint.default(logit)[2, ]))),
  classified = c(t(table(mroz$inlf, fitted(logit) >= 0.5))),
  probability = unname(plogis(index$fit + c(0, -1, 1) * qnorm(0.975) * index$se.fit)),
  curve = deltaMethod(power, "a * 1000^b")[1:2],
  searches = list(
    search("data=hald_cement&model=y ~ .&search=forward&criterion=aic", hald, y ~ x1 + x2 + x3 + x4, "forward", 2),
    search("data=mtcars&model=mpg ~ cyl + disp + hp + drat + wt + qsec + vs + am + gear + carb&search=backward&criterion=aic", cars, mpg ~ cyl + disp + hp + drat + wt + qsec + vs + am + gear + carb, "backward", 2),
    search("data=mtcars&model=qsec ~ cyl + disp + hp + drat + wt + mpg + vs + am + gear + carb&search=both&criterion=aic", cars, qsec ~ cyl + disp + hp + drat + wt + mpg + vs + am + gear + carb, "both", 2),
    search(paste0("data=cps1985&search=both&criterion=aic&model=", deparse1(wide)), cps, wide, "both", 2),
    search(paste0("data=cps1985&search=backward&criterion=bic&model=", deparse1(wide)), cps, wide, "backward", log(534))
  ),
  subsets = list(adjusted = subsets$adjr2, cp = subsets$cp, bic = subsets$bic + BIC(lm(mpg ~ 1, cars)) - log(32)),
  power = mapply(function(effect, n, k) pf(qf(0.95, 1, n - k - 1), 1, n - k - 1, effect^2 * (n - 1), lower.tail = FALSE), c(0.3, 1, 0.05), c(40, 13, 1000), c(2, 10, 1)),
  nested = unlist(anova(small, large)[2, 5:6]),
  on_y_scale = c(AIC(plain), AIC(logged) + 2 * sum(log(engel$foodexp))),
  left_out = local({ e <- sapply(1:32, function(i) cars$mpg[i] - predict(lm(mpg ~ wt + hp, cars[-i, ]), cars[i, ])); c(sqrt(mean(resid(all)^2)), sqrt(mean(e^2)), 1 - sum(e^2) / (31 * var(cars$mpg))) }),
  held_out = c(sqrt(mean(resid(first)^2)), sqrt(mean((cars$mpg - predict(first, cars))[25:32]^2))),
  indexes = sort(decreasing = TRUE, with(cars, c(
    sapply(list(lm(mpg ~ hp), lm(mpg ~ poly(hp, 2)), lm(mpg ~ poly(hp, 3)), lm(mpg ~ log(hp)), lm(mpg ~ I(1 / hp))), index_of),
    index_of(lm(1 / mpg ~ hp), function(y) 1 / y), index_of(lm(log(mpg) ~ hp), exp), index_of(lm(log(mpg) ~ log(hp)), exp))))
)
expected$curve <- unname(unlist(expected$curve)); expected$nested <- unname(expected$nested)
writeLines(jsonlite::toJSON(expected, digits = I(13), auto_unbox = TRUE, null = "null"), "tests/reference/estimators.json")
