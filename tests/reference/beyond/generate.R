# Writes results.json: R's rlm, glm and lowess on the bundled data sets.
# Run it from this folder:  Rscript generate.R
# Needs the packages MASS and jsonlite.

sets <- "../../../stepreg/data/sets"
bundled <- function(name) read.csv(file.path(sets, paste0(name, ".csv")), na.strings = "")
call_with <- function(method, data, formula, weights, ...) {
  table <- bundled(data)
  given <- if (!is.null(weights)) list(weights = eval(str2lang(weights), table))
  suppressWarnings(do.call(method, c(list(formula = as.formula(formula), data = table, ...), given)))
}

huber <- function(data, formula, weights = NULL, c = 1.345) {
  run <- function(most) call_with(MASS::rlm, data, formula, weights, k = c, acc = 1e-13, maxit = most)
  fit <- run(1000)
  stopifnot(fit$converged)
  list(data = data, formula = formula, weights = weights, c = c, names = I(names(coef(fit))),
    estimate = I(coef(fit)), se = I(coef(summary(fit))[, 2]), scale = fit$s, row_weights = fit$w,
    first_iterations = lapply(1:3, function(most) I(coef(run(most)))))
}

logistic <- function(data, formula, weights = NULL) {
  run <- function(...) call_with(glm, data, formula, weights, family = binomial, ...)
  fit <- run(start = coef(run(epsilon = 1e-14)), epsilon = 1e-14)  # so that the SEs use the last weights
  table <- coef(summary(fit))
  list(data = data, formula = formula, weights = weights, names = I(names(coef(fit))),
    estimate = I(table[, 1]), se = I(table[, 2]), z = I(table[, 3]), p = I(table[, 4]),
    lower = I(confint.default(fit)[, 1]), upper = I(confint.default(fit)[, 2]),
    deviance = fit$deviance, null_deviance = fit$null.deviance, aic = fit$aic, fitted = fitted(fit),
    first_iterations = lapply(1:3, function(most) I(coef(run(start = 0 * coef(fit), maxit = most)))))
}

smooth <- function(data, x, y, span = 2 / 3, iterations = 3) {
  table <- na.omit(bundled(data)[c(x, y)])
  list(data = data, formula = paste(y, "~", x), span = span, iterations = iterations,
    fitted = lowess(table[[x]], table[[y]], f = span, iter = iterations)$y)
}

results <- list(
  r_version = R.version.string,
  huber = list(
    huber("cars", "dist ~ speed"),
    huber("cars", "dist ~ speed", weights = "1 / speed"),
    huber("cars", "dist ~ 0 + speed", c = 0.8),
    huber("stars", "log_light ~ log_temp"),
    huber("mammals", "brain ~ body"),
    huber("statecrime", "murder ~ poverty + single + urban"),
    huber("penguins", "body_mass_g ~ flipper_length_mm * species + sex")),
  logistic = list(
    logistic("admissions", "admitted ~ score"),
    logistic("admissions", "admitted ~ 0 + score"),
    logistic("cars", "I(dist > 40) ~ speed", weights = "speed"),
    logistic("penguins", 'I(sex == "male") ~ body_mass_g + bill_depth_mm + species')),
  lowess = list(
    smooth("cars", "speed", "dist"),
    smooth("cars", "speed", "dist", span = 0.2),
    smooth("cars", "speed", "dist", span = 0.06, iterations = 0),
    smooth("stars", "log_temp", "log_light", span = 1),
    smooth("mammals", "body", "brain"),
    smooth("lake_huron", "year", "level", span = 0.15, iterations = 1),
    smooth("penguins", "bill_length_mm", "body_mass_g", span = 0.3)))

jsonlite::write_json(results, "results.json", digits = I(13), auto_unbox = TRUE, null = "null")
