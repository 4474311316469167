"""The King County house-price analysis, from the raw sales to a prediction interval.

Run it with `python king_county.py`. The data comes with stepreg.
"""

import numpy as np

import stepreg as sr

# Prepare: three columns become their ranks among distinct values, and three become logarithms.
houses = sr.load("king_county").drop(columns=["id", "date"])
houses.index += 1
for name in ("condition", "grade", "zipcode"):
    houses[name] = houses[name].rank(method="dense")
for name in ("price", "sqft_lot", "sqft_lot15"):
    houses[f"{name}_log"] = np.log10(houses.pop(name))
houses["bln_renovated"] = (houses.pop("yr_renovated") != 0).astype(int)
split = sr.load("king_county_split")
train, test = (houses.loc[split.row[split.set == part]] for part in ("train", "test"))


def show(label, *values):
    print(f"{label}:", *values)


# sqft_living is sqft_above + sqft_basement, so it adds nothing to them.
formula = "price_log ~ . - sqft_living"
full = sr.fit(formula, train)
show("17 predictors, F and s", f"{full.f:.1f}", f"{full.s:.4f}")
show("17 predictors, degrees of freedom", f"{full.df_model:.0f}", f"{full.df_residual:.0f}")
show("17 predictors, R2 and adjusted R2", f"{full.r_squared:.15f}", f"{full.adj_r_squared:.14f}")
for term, estimate in full.coefficients.estimate.items():
    show(f"17 predictors, {term}", f"{estimate:.6e}")

# The published analysis drops the three at once. It is better to drop one and look again.
high = full.vif().query("vif > 5").vif
for term, vif in high.items():
    show(f"VIF of {term}", f"{vif:.6f}")
formula = " - ".join([formula, *high.index])

for direction in ("backward", "forward", "stepwise"):
    selection = sr.select(formula, train, direction=direction)
    show(f"{direction} selection leaves out", *selection.dropped)
chosen = selection.fit
show("13 predictors, F and s", f"{chosen.f:.2f}", f"{chosen.s:.4f}")
show("13 predictors, R2 and adjusted R2", f"{chosen.r_squared:.4f}", f"{chosen.adj_r_squared:.4f}")
show("13 predictors, test R2", f"{chosen.validate(test).r_squared:.7f}")

formula += " - long - bedrooms"
final = sr.fit(formula, train)
bedrooms = sr.compare(final, chosen)
show("bedrooms, partial F and p", f"{bedrooms.partial_f:.4f}", f"{bedrooms.partial_f_p:.5f}")
location = sr.compare(sr.fit(f"{formula} - zipcode - lat", train), final)
show("zipcode and lat, partial F", f"{location.partial_f:.2f}")

# The response is a base-10 logarithm, so one more unit multiplies the price by 10ᵇ.
renovated, built = final.coefficients.estimate[["bln_renovated", "yr_built"]]
show("renovation", f"{renovated:.4f}", f"{10**renovated - 1:+.1%}")
show("built a year later", f"{built:.5f}", f"{10**built - 1:+.2%}")

house = final.predict(houses.loc[[15196]]).iloc[0]
show("row 15196, fit", f"{house.prediction:.6f}")
show("row 15196, 95% confidence", f"{house.mean_lower:.6f}", f"{house.mean_upper:.6f}")
show("row 15196, 95% prediction", f"{house.prediction_lower:.6f}", f"{house.prediction_upper:.6f}")

# Two things that the published analysis missed.
show("Breusch-Pagan p", f"{final.breusch_pagan().p:.0e}")
by_area = sr.fit(f"{formula} - zipcode + factor(zipcode)", train)
show(
    "R2, zip code as a number and as a category",
    f"{final.r_squared:.3f}",
    f"{by_area.r_squared:.3f}",
)
