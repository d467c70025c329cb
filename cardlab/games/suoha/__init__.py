"""Suoha 梭哈: five-card stud with 28 cards and ranked suits."""

from cardlab.games.suoha.duel import duel
from cardlab.games.suoha.hands import HOUSE_RULES, game
from cardlab.games.suoha.play import Action, Move, Result, Stakes, View, play

__all__ = ["HOUSE_RULES", "Action", "Move", "Result", "Stakes", "View", "duel", "game", "play"]
