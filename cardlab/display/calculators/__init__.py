"""Calculators for report pages. Python makes the tables, and the scripts in page/ look them up."""

from cardlab.display.calculators.advice import betting
from cardlab.display.calculators.calculator import Calculator
from cardlab.display.calculators.hands import banked, showdown
from cardlab.display.calculators.pays import baccarat, bao
from cardlab.display.calculators.stops import monopoly_express

__all__ = ["Calculator", "baccarat", "banked", "bao", "betting", "monopoly_express", "showdown"]
