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

// The size of bet, with what it assumes of the banker.
function betSize({ low, high }) {
  let size = say("About even", "大小都行");
  let ifBid = say("against one, bet small", "这时该下小注");
  if (low > 0) {
    size = say("Bet large", "下大注");
    ifBid = say("against one, bet small if this gain is slight", "这时只是略占优的牌该下小注");
  } else if (high < 0) {
    size = say("Bet small", "下小注");
    ifBid = say("against one, you lose more", "这时输得更多");
  }
  return tag(
    "p",
    { class: "verdict" },
    tag("strong", {}, size),
    tag("b", {}, say(" if the banker's cards are random.", "（前提是庄家的牌随机）。")),
    say(` A banker who bid for the seat tends to hold better; ${ifBid}.`, `抢来的庄，牌往往更好，${ifBid}。`),
  );
}

function layout() {
  const [game] = Object.values(tables.games);
  const { grammar } = game;
  const hand = handField(tables.hand, [grammar]);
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
      const line = (figure, words) => tag("p", {}, tag("strong", {}, figure), ` ${words}`);
      answer.replaceChildren(
        shownHand(held),
        line(percent(chance.value), say("chance of beating the banker", "赢庄家的概率")),
        interval(chance, percent),
        line(stakes(gain.value), say("mean gain on a stake of 1", "每押 1 的平均输赢")),
        interval(gain, stakes),
        betSize(gain),
        small(assumed(held)),
      );
      about.replaceChildren(small(say(...tables.note), sampled(run)));
    }
    const question = { game, grammar, hand: held, figures: 2, settle: settleWithBanker };
    sharpen(answer, JSON.stringify(dealtAs(held)), question, show);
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
