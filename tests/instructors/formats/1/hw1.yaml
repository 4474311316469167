format: 1
title: Homework 1
instructions: Due on Friday.
hints: true
exercises:
  - exercise: residual-by-hand
    points: 10
credit:
  imprecise: 0.75
