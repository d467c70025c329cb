"""Any round of any game, written as a plain function, and then counted or simulated.

The function leaves all chance and all choices to its trial. Read the files in this order.

    trials      what a round can ask: draw, hand, roll, choose, given and then
    sampling    a trial that answers at random
    counting    a trial that gives every answer in turn, one stage at a time; `steps` numbers the
                answers, `checks` watches the function, and `budget` limits the work
    chains      where counted stages end, as an absorbing Markov chain
    choices     the best policy for such a chain, and the proof that it does not peek
    experiment  the class that a reader calls
"""

from cardlab.experiments.experiment import Experiment
from cardlab.experiments.sampling import Sample
from cardlab.experiments.trials import Trial

__all__ = ["Experiment", "Sample", "Trial"]
