// A hand against the banker's: the chance of a win, the mean gain, and the size of bet that suits.

const [WINS, GAIN] = [0, 1];

// 1, 0 or -1 as the first of two scores wins, ties or loses.
function outcome(mine, theirs) {
  const knocksOut = (one, other) => one & SPOILER && other & VICTIM;
  if (knocksOut(mine, theirs)) return 1;
  return knocksOut(theirs, mine) ? -1 : Math.sign(mine - theirs);
}

// For Run: add up the win and the gain.
function settleWithBanker(_, scores, totals) {
  const [mine, theirs] = [scores[0], scores[1]];
  const result = outcome(mine, theirs);
  const gains = tables.payoffs[tables.kinds[mine >> ROLE_BITS]][tables.kinds[theirs >> ROLE_BITS]];
  if (result > 0) totals[WINS]++;
  totals[GAIN] += gains[(result + 3) % 3];
}

// The bankers that a reader may face: their words, and for Run, a test of their cards.
const BANKERS = {
  any: { words: ["A banker with any cards", "牌随机的庄家"], isStrong: () => true },
  bid: {
    words: ["A banker who bid on good cards", "拿好牌抢庄的庄家"],
    isStrong: (_, dealer) => dealer.score(1, tables.bids, tables.bids.sees),
  },
};

// A bet only scales the mean gain, so its sign decides.
function betSize({ low, high }, banker) {
  let size = say("Too close to say", "大小难分");
  if (low > 0) size = say("Bet large", "下大注");
  else if (high < 0) size = say("Bet small", "下小注");
  const [english, chinese] = BANKERS[banker].words;
  const against = say(` against ${english.toLowerCase()}.`, `（对${chinese}）`);
  return tag("p", { class: "verdict" }, tag("strong", {}, size), against);
}

const bidding = ({ sees }) =>
  say(
    `A banker who bid is taken to hold any first ${sees} cards that gain as banker against a player with any cards. Other seats' bids are left out.`,
    `假设抢庄的人只要前 ${sees} 张牌坐庄平均能赢（闲家的牌随机）就抢；不考虑其他各家抢不抢。`,
  );

// An address that names no banker has always meant one with any cards.
function bankerMenu() {
  const options = Object.entries(BANKERS).map(([name, { words }]) => [name, words]);
  const opening = inputs.size ? "any" : "bid";
  return menu({ name: "banker", words: ["Whom do you face?", "对面是哪种庄家？"], options, opening });
}

function layout() {
  const [game] = Object.values(tables.games);
  const { grammar } = game;
  const hand = handField(tables.hand, [grammar]);
  const menus = tables.bids ? [bankerMenu()] : [];
  const [answer, about] = [answerBox(), tag("div")];
  const stakes = (gain, round) => signed(gain, 3, round);

  function refresh() {
    clearAnswer(answer);
    about.replaceChildren();
    if (!isUnpacked(game, answer, refresh)) return;
    const held = hand.read((typed) => partHand(typed, game, grammar));
    const banker = tables.bids ? chosen(menus) : "any";
    if (!held || !banker) return;

    function show(run) {
      const [chance, gain] = [run.rate(WINS), run.mean(GAIN)];
      const line = (figure, words) => tag("p", {}, tag("strong", {}, figure), ` ${words}`);
      answer.replaceChildren(
        shownHand(held),
        line(percent(chance.value), say("chance of beating the banker", "赢庄家的概率")),
        interval(chance, percent),
        line(stakes(gain.value), say("mean gain on a stake of 1", "每押 1 的平均输赢")),
        interval(gain, stakes),
        betSize(gain, banker),
        small(assumed(held)),
      );
      const bids = banker === "bid" && bidding(tables.bids);
      about.replaceChildren(small(bids, say(...tables.note), sampled(run)));
    }
    const dealt = { game, grammar, hand: held, strong: 1, isStrong: BANKERS[banker].isStrong };
    const question = { ...dealt, figures: 2, settle: settleWithBanker };
    sharpen(answer, JSON.stringify([dealtAs(held), banker]), question, show);
  }

  const asked = tag("div", {}, hand.element, ...hand.keys, fields(menus));
  const told = tag("div", { class: "dealt" }, answer);
  const elements = [tag("div", { class: "sides" }, asked, told), about];
  const players = say(
    "Each player settles with the banker alone, so the number of players in this address makes no difference.",
    "每家只和庄家比牌，所以网址里的人数不影响结果。",
  );
  const title = say("Do I beat the banker?", "我能赢庄家吗？");
  return { title, elements, refresh, unused: { players } };
}
