"""What each symbol means. Any text that is drawn explains the symbol under the mouse from this list."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

_OF = r"(?:\((?:[^()]|\([^()]*\))*\))"  # a function's arguments

# Each key is a regular expression. Of those that match at one place, the first wins.
ANYWHERE = {
    r"α = \d+/\(n\+\d+\)": "The step size α falls with n, this action's number of updates.",
    r"step ≥ \d+/\(n\+\d+\)": "A floor under the step. It falls with n, this action's number of updates.",
    r"Q\* − V\*": "Q* − V* is what a move gives away against the best one. It is 0 for a best move.",
    rf"Q\*{_OF}?": "Q* is what a move is worth if you make it and play perfectly from then on.",
    rf"V\*{_OF}?": "V* is what a state is worth if you play perfectly from there.",
    rf"V\^π{_OF}?": "V^π is what a state is worth if you follow the policy π from there.",
    rf"π\*{_OF}?": "π* is an optimal policy: no other earns more from any state.",
    rf"Q[₁₂]{_OF}?": "Q₁ and Q₂ are two tables of Q: one picks the best move, and the other values it.",
    r"max Q\(s′, ?·\)": "max Q(s′, ·) is the value of the move that looks best in the next state.",
    rf"Q{_OF}": "Q(s, a) is what the move a is worth in the state s: its reward, and all that follows.",
    rf"V{_OF}": "V(s) is what the state s is worth: the rewards to expect from there on, discounted.",
    rf"[PT]{_OF}": "The probability of arriving in the state s′, after taking the action a in the state s.",
    rf"R{_OF}": "R is the reward: what is paid at once, for this state or move.",
    rf"b{_OF}": "b is the probability that the exploring policy gave to the move that was made.",
    r"Q(?![-\w])": "Q is what a move is worth: its reward, and all the discounted rewards that follow.",
    r"V(?![-\w])": "V is what a state is worth: the rewards to expect from there on, discounted.",
    r"[Rr]eturn G": "The return G is the sum of an episode's rewards, each discounted by how late it came.",
    r"TD error|δ": "The TD error δ is the surprise: the target, less what was believed before.",
    r"TD(?:\(0\))?": "TD, temporal difference, learns each estimate from the next one, step by step.",
    r"SARSA": "SARSA learns from state, action, reward, next state and the next action that it really takes.",
    r"RMS": "RMS, the root mean square, is the typical size of the error over all states.",
    r"UCB": "UCB, the upper confidence bound, favours actions that look good or have seldom been tried.",
    r"ε-greedy": "ε-greedy takes the move that looks best, except for a share ε of moves made at random.",
    r"[Gg]reedy": "Greedy means always taking the move that looks best so far, and never exploring.",
    r"γᵗ(?:·R)?": "γᵗ is the discount applied t times: what a reward counts for when it comes t steps late.",
    r"γ": "γ (gamma), the discount, is how much a reward counts if it comes one step later: from 0 to 1.",
    r"ε": "ε (epsilon) is the share of moves that are made at random, to explore.",
    r"α": "α (alpha), the step size, is how far an estimate moves toward each new target: from 0 to 1.",
    r"ES": "ES, exploring starts: episodes begin at a random state with a random move, then are greedy.",
    r"β": "β (beta) is the step size of the baseline: how far V moves toward each new return.",
    r"sₙ": "sₙ is the state that was reached n steps later.",
    r"REINFORCE": "REINFORCE learns how likely each move is: a good return makes its moves likelier.",
    r"λ": "λ (lambda) is how far back a surprise is passed: 0 to the last move only, 1 to all of them.",
    r"κ": "κ (kappa) scales the bonus for trying a move that has long been left alone.",
    r"θ": "θ (theta) stands for the numbers that are learned, which set the policy.",
    r"τ": "τ (tau) counts time steps: since a move was last tried, or up to the one being updated.",
    r"∇": "∇, the gradient, is the direction in which the weights raise this quantity fastest.",
    rf"π{_OF}?": "π (pi) is the policy: which move to make in each state, or how likely each move is.",
    r"ρ": "ρ (rho) is how much likelier an episode is under the policy being valued than the one followed.",
    r"E(?=\[)": "E[…] is the expectation: the mean over all that can happen, weighted by its probability.",
    r"Σ": "Σ (sigma) adds up what follows it, over all the cases.",
    r"Sₜ(?:₊₁)?": "Sₜ is the state at step t: where the agent is.",
    r"Aₜ(?:₊₁)?": "Aₜ is the action at step t: the move that the agent chose.",
    r"Rₜ(?:₊[₁₂₃])?": "Rₜ₊₁ is the reward that follows step t.",
    r"Gₜ(?:₊₁)?": "Gₜ is the return from step t: all later rewards, each discounted by how late it comes.",
    r"s′": "s′ is the next state: where the move leads.",
    r"a′": "a′ is the next action: the move made from the next state.",
    r"a\*": "a* is the action that looks best.",
    r"argmax": "argmax picks the action for which what follows is largest.",
}

# Single letters that mean other things in a sentence.
IN_FORMULAS = {
    rf"G{_OF}?": "G, the return, is the sum of the rewards from here on, each discounted by its delay.",
    r"W": "W, the weight, is how much likelier the later moves are when greedy than when exploring.",
    rf"C{_OF}?": "C is the sum of all the weights W that this state and action have had.",
    rf"N{_OF}?|n": "The number of times that this has been tried or updated.",
    r"[Rr]": "The reward: what is paid at once, for this step.",
    rf"h{_OF}?": "h is the preference for a move. The higher it is, the likelier the move.",
    r"H": "H is the preference for an arm. The higher it is, the likelier the arm.",
    r"w": "w stands for the weights: the numbers that are learned, one for each feature or tile.",
    r"P": "P is the probability of each next state.",
    r"b": "b is the probability that the exploring policy gave to the move that was made.",
    rf"e{_OF}?": "e, the eligibility trace, is how much of a surprise is passed back to an earlier move.",
    r"t": "t counts the steps of the episode, from 0.",
    r"s": "s is a state: where the agent is.",
    r"a(?! [a-z]{3})": "a is an action: a move that the agent can choose.",
    r"max": "max takes the largest, over the actions.",
}

_OPERATOR = re.compile(r"\S ← | \+?= |Σ")
_LETTER = "0-9A-Za-zÀ-ÖØ-öø-ɏЀ-ӿ_'’"
_GREEK_WORD = re.compile("[Ͱ-Ͽ]{2,}")


class Mention(NamedTuple):
    start: int
    end: int
    meaning: str


@lru_cache(maxsize=2)
def _pattern(formula: bool) -> tuple[re.Pattern[str], list[str]]:
    entries = ANYWHERE | IN_FORMULAS if formula else ANYWHERE
    choices = "|".join(f"({each})" for each in entries)
    # A symbol stands apart from other letters, but a Greek one may multiply a capital, as in γG.
    whole = f"(?<![{_LETTER}])(?:{choices})(?:(?![{_LETTER}])|(?<=[α-ω])(?=[A-Z]))"
    return re.compile(whole), [*entries.values()]


@lru_cache(maxsize=64)
def terms_in(line: str, formula: bool = False) -> tuple[Mention, ...]:
    """A line with an operator in it is taken for a formula, too."""
    pattern, meanings = _pattern(formula or _OPERATOR.search(line) is not None)
    line = _GREEK_WORD.sub(lambda word: "_" * len(word[0]), line)
    return tuple(
        Mention(*each.span(), meanings[(each.lastindex or 1) - 1]) for each in pattern.finditer(line)
    )


def is_borrowed(term: Mention, line: str, own_words: Iterable[str]) -> bool:
    """Whether a term only looks like a symbol: it lies in something that the user named or wrote."""
    quoted = line.rstrip("… ")
    for words in own_words:
        if words and words in line:
            places = (each.span() for each in re.finditer(re.escape(words), line))
            if any(start <= term.start and term.end <= end for start, end in places):
                return True
        elif len(quoted) > 12 and quoted in words:  # one line of a longer text
            return True
    return False
