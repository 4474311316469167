format: 1
title: "Homework 1: The least-squares line"
instructions: >
  Work with a calculator, and keep at least five figures in your working.
  You may talk about methods with your classmates, but your numbers are your own.
hints: false

exercises:                    # names from `stepreg exercises list`, or your own .md files
  - exercise: line-from-data
    points: 5
  - exercise: residual-by-hand
    points: 3
  - exercise: build-the-slope-sentence
    points: 4
  - exercise: match-residual-plot
    points: 2
  - exercise: test-the-slope
    points: 6

credit:                       # the share of a part's points that each verdict earns
  follows: 1                  # the right method, from the student's own earlier slip
  imprecise: 0.5              # the right method, with too few digits
