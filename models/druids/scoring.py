"""The first part of a turn: scoring a place, paying its servants one by one, and replacing it."""

from models.druids.clauses import End, Rule
from models.druids.components import SERVANT_VALUES, Gem, LaidServant, Place, Servant
from models.druids.questions import (
    LoneServant,
    MatchingGems,
    PlaceSupplyEmpty,
    ScoringsPerTurn,
    ServantsReturn,
    ShortPool,
    TiedServants,
    WhoMayScore,
)
from models.druids.table import Site, Step, Table, positions
from verify import automatic, chance, decision, draw, require


class Scoring(Table):
    @decision(during=Step.SCORE, by="mover", cites=(Rule.MAY_SCORE, Rule.TURN))
    def skip_scoring(self) -> None:
        """{actor} passes on scoring."""
        self.step = Step.LAY

    @decision(
        during=Step.SCORE,
        by="mover",
        among={"at": positions},
        cites=(Rule.MAY_SCORE, Rule.THREE_CARDS, Rule.ONE_SERVANT, Rule.TURN_UP, Rule.POOL),
    )
    def score_place(self, at: int) -> None:
        """{actor} scores place {at}."""
        site = self.row[at]
        require(site.servants, Rule.ONE_SERVANT, "no servant lies there")
        cards = len(site.gems) + len(site.servants)
        require(cards >= self.ripe_size, Rule.THREE_CARDS, "too few cards lie there")
        require(self.is_open_to_mover(site), Rule.ONE_SERVANT, "no servant there is the player's")
        self.reveal(site.gems, site.servants, "the cards at a scored place, turned face up")
        self.scorings += 1
        self.position = at
        self.pool = sum(gem.value for gem in site.gems if self.counts_at(site, gem))
        self.is_lone = len(site.servants) == 1
        self.tell(f"The gems at this {site.card} place: {site.gems}")
        self.tell(f"The servants, as laid: {site.servants}. The pool is {self.pool}")
        self.step = Step.PAY

    @automatic(during=Step.PAY, cites=(Rule.LOWEST_FIRST, Rule.RISING_ORDER, Rule.SERVANTS_RETURN))
    def pay_servant(self) -> None:
        waiting = self.row[self.position].servants
        require(waiting)
        self.reveal(waiting, "the servants at a scored place, as they are paid")
        servant = waiting.pop(self.next_to_pay())
        self.payee = servant.owner
        self.owed = self.share_of(servant, is_last=not waiting)
        self.pool -= self.owed
        self.tell(f"{servant} earns {self.owed}")
        if self.reads(ServantsReturn.RESERVE):
            self.reserves[servant.owner].add(Servant(servant.value))
        else:
            self.servants[servant.owner].add(Servant(servant.value))
        self.step = Step.WALK

    @automatic(during=Step.PAY, cites=(Rule.GEMS_DISCARDED, Rule.NEW_PLACE))
    def clear_place(self) -> None:
        site = self.row[self.position]
        self.reveal(site.gems, "the gems of a scored place, as they are discarded")
        site.gems.move_all(self.discards)
        if site.card is not None:
            self.scored_places.add(site.card)
        site.card = None
        self.pool, self.is_lone = 0, False
        if self.lapped:
            self.finish(End.LAPPED)
        elif self.scorings == self.last_scoring:
            self.cite(Rule.LAST_SCORING)
            self.finish(End.ELEVENTH_SCORING)
        else:
            self.step = Step.NEW_PLACE

    @automatic(during=Step.NEW_PLACE, cites=Rule.NEW_PLACE)
    def run_out_of_places(self) -> None:
        """No new place is left."""
        require(not self.supply)
        if self.goes_by(PlaceSupplyEmpty.RESHUFFLE):
            self.tell("The scored places are shuffled into a new supply")
            self.scored_places.move_all(self.supply)
        else:
            self.tell("The row shrinks")
            self.resume_turn()

    @chance(during=Step.NEW_PLACE, cites=Rule.NEW_PLACE)
    def replace_place(self, place: Place) -> None:
        """The new place {position} is {place}."""
        draw(place, self.supply)
        self.row[self.position].card = place
        self.resume_turn()

    def is_open_to_mover(self, site: Site) -> bool:
        has_own = any(servant.owner == self.mover for servant in site.servants)
        return has_own or self.reads(WhoMayScore.ANYONE)

    def counts_at(self, site: Site, gem: Gem) -> bool:
        match = Place(gem.colour)
        return site.card is match or (
            self.is_in_row(match) and self.reads(MatchingGems.ANY_OPEN_PLACE)
        )

    def lowest_waiting(self) -> tuple[int, int]:
        """The lowest value in the column, and where it first comes. A scan is quick to prove."""
        lowest, first = SERVANT_VALUES[-1] + 1, 0
        for at, servant in enumerate(self.row[self.position].servants):
            if servant.value < lowest:
                lowest, first = servant.value, at
        return lowest, first

    def next_to_pay(self) -> int:
        """Where in its column the servant lies whose turn it is."""
        waiting = self.row[self.position].servants
        lowest, at = self.lowest_waiting()
        equals = sum(servant.value == lowest for servant in waiting)
        if equals > 1:
            self.cite(Rule.EARLIER_FIRST)
            if equals == len(waiting) and self.reads(TiedServants.EARLIER_TAKES_REST):
                return 1
        return at

    def share_of(self, servant: LaidServant, is_last: bool) -> int:
        if is_last:
            self.cite(Rule.LAST_TAKES_REST)
            if self.is_lone and self.pool > servant.value and self.reads(LoneServant.OWN_VALUE):
                return servant.value
            return self.pool
        if self.pool < servant.value:
            self.cite(Rule.POOL_RUNS_OUT)
            return 0 if self.pool and self.reads(ShortPool.PASSED_OVER) else self.pool
        return servant.value

    def resume_turn(self) -> None:
        self.position = 0
        self.step = Step.SCORE if self.reads(ScoringsPerTurn.SEVERAL) else Step.LAY
