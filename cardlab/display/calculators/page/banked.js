// A hand against the banker's: the chance of a win, the mean gain, and the size of bet that suits.

const [WINS, GAIN] = [0, 1];

// 1, 0 or -1 as the first of two scores wins, ties or loses.
function outcome(mine, theirs) {
  const knocksOut = (one, other) => one & SPOILER && other & VICTIM;
  if (knocksOut(mine, theirs)) return 1;
  return knocksOut(theirs, mine) ? -1 : Math.sign(mine - theirs);
}

// For Run: deal the banker's hand, and add up the win and the gain.
function settleWithBanker(dealer, scores, totals) {
  const [mine, theirs] = [scores[0], dealer.deal(1)];
  const result = outcome(mine, theirs);
  const gains = tables.payoffs[tables.kinds[mine >> ROLE_BITS]][tables.kinds[theirs >> ROLE_BITS]];
  if (result > 0) totals[WINS]++;
  totals[GAIN] += gains[(result + 3) % 3];
}

function betSize({ low, high }) {
  if (low > 0) return [say("Bet large", "下大注"), say("Each chip gains on average.", "平均是赢钱的。")];
  if (high < 0) return [say("Bet small", "下小注"), say("Each chip loses on average.", "平均是输钱的。")];
  return [say("About even", "大小都行"), say("The size hardly matters.", "输赢基本持平。")];
}

function layout() {
  const [game] = Object.values(tables.games);
  const { grammar } = game;
  const hand = partHandField([grammar]);
  const [answer, about] = [answerBox(), tag("div")];
  const stakes = (gain, round) => signed(gain, 3, round);

  function refresh() {
    clearAnswer(answer);
    about.replaceChildren();
    if (!isUnpacked(game, answer, refresh)) return;
    const held = hand.read((typed) => partHand(typed, game, grammar));
    if (!held) return;

    function show(run) {
      const [chance, gain] = [run.rate(WINS), run.mean(GAIN)];
      const [verdict, reason] = betSize(gain);
      const line = (figure, words, look = {}) => tag("p", look, tag("strong", {}, figure), ` ${words}`);
      answer.replaceChildren(
        shownHand(held, game),
        line(percent(chance.value), say("chance of beating the banker", "赢庄家的概率")),
        interval(chance, percent),
        line(stakes(gain.value), say("mean gain on a stake of 1", "每押 1 的平均输赢")),
        interval(gain, stakes),
        line(verdict, reason, { class: "verdict" }),
        small(assumed(held, game)),
      );
      const banker = say(
        "The banker may hold any cards. One who bid for the seat is likely to hold better.",
        "假设庄家的牌是随机的。抢来的庄，牌往往更好。",
      );
      about.replaceChildren(small(say(...tables.note), banker, sampled(run)));
    }
    const question = { game, grammar, hand: held, figures: 2, settle: settleWithBanker };
    sharpen(answer, JSON.stringify(held), question, show);
  }

  const asked = tag("div", {}, hand.element, ...hand.keys);
  const elements = [tag("div", { class: "sides" }, asked, answer), about];
  const players = say(
    "Each player settles with the banker alone, so the number of players in this address makes no difference.",
    "每家只和庄家比牌，所以网址里的人数不影响结果。",
  );
  const title = say("Do I beat the banker?", "我能赢庄家吗？");
  return { title, elements, refresh, unused: { players } };
}
