// A focus is what the reader points at: a thread, a block, an element or a race. A scene is all that follows from it:
// the block on show, the touches to light brightly and faintly, and the request for the warp's picture.
// A touch is one lane of one request.

const threadOf = ({request, lane}) => ({
    launch: request.launch,
    block: request.block,
    thread: request.warp * WARP + lane,
});
const touchesOf = request => lanesIn(request.lanes).map(lane => ({request, lane}));
const focusOn = touch => ({kind: 'thread', ...threadOf(touch), request: touch.request});
const firstTouch = request => ({request, lane: lanesIn(request.faulty || request.lanes)[0]});
const isSameLine = (left, right) => left.file === right.file && left.line === right.line;

// Faults first, then waste.
function interestOf(request) {
    return request.strays ? 1000 : request.faulty ? 500 : request.cost / request.ideal;
}

function threadScene(run, focus, held) {
    const lane = focus.thread % WARP;
    const requests = run.ofThread(focus);
    // Moving from thread to thread stays on the same access.
    const isLikeHeld = request => ['where', 'memory', 'verb'].every(key => request[key] === held?.request?.[key]);
    const request = focus.request ?? requests.find(isLikeHeld) ?? greatest(requests, interestOf);
    return {
        place: focus,
        bright: requests.map(request => ({request, lane})),
        faint: request ? touchesOf(request) : [],
        request,
        lane,
    };
}

function blockScene(run, focus) {
    const requests = run.ofBlock(focus);
    return {place: focus, bright: [], faint: requests.flatMap(touchesOf), request: greatest(requests, interestOf)};
}

function elementScene(run, {memory, element}, held) {
    const home = held?.place ?? {launch: 0, block: 0};
    const isHome = request => request.launch === home.launch && request.block === home.block;
    const bright = [];
    for (const request of memory.space === 'shared' ? memory.requests.filter(isHome) : memory.requests) {
        for (let lane = 0; lane < WARP; ++lane) {
            if (!hasLane(request.lanes, lane)) continue;
            const [first, last] = memory.span(request, lane);
            if (first <= element && element <= last) bright.push({request, lane});
        }
    }
    const writer = bright.findLast(touch => touch.request.verb !== READ);
    const main = writer ?? bright.find(touch => isHome(touch.request)) ?? bright[0];
    const faint = writer ? run.ofThread(threadOf(writer)).map(request => ({request, lane: writer.lane})) : [];
    return {place: main ? threadOf(main) : home, bright, faint, ...main};
}

// By side; undefined where the trace is cut. In a loop, they are the two that have no barrier between them.
function raceTouches(run, race) {
    const [later, earlier] = race.sides.map(side => {
        const lane = side.thread % WARP;
        const requests = run.ofThread(side).filter(request => {
            const [first, last] = request.memory.span(request, lane);
            return (
                request.memory === race.memory &&
                request.where === side.where &&
                request.verb === side.verb &&
                first <= race.element &&
                race.element <= last
            );
        });
        return requests.map(request => ({request, lane}));
    });
    for (const touch of race.sides[0].block === race.sides[1].block ? later : []) {
        const other = earlier.find(({request}) => request.barriers === touch.request.barriers);
        if (other) return [touch, other];
    }
    return [later[0], earlier[0]];
}

function raceScene(run, {race}) {
    const bright = raceTouches(run, race).filter(touch => touch);
    return {place: race.sides[0], bright, faint: [], ...bright[0]};
}

function sceneOf(run, focus, held) {
    const build = {thread: threadScene, block: blockScene, element: elementScene, race: raceScene}[focus.kind];
    return {focus, ...build(run, focus, held)};
}

// What the leading finding speaks of, as far as this run shows it.
function firstFocus(run, finding) {
    const race = finding?.kind === 'data-race' && run.races[0];
    if (race) return {kind: 'race', race};
    const atLine = run.requests.filter(({where}) => where.file === finding?.path && where.line === finding.line);
    if (atLine.length > 0) return focusOn(firstTouch(greatest(atLine, interestOf)));
    const memory = run.memories.find(memory => memory.isDamaged);
    if (memory)
        return {kind: 'element', memory, element: memory.marks.findIndex(mark => mark === WRONG || mark === UNWRITTEN)};
    if (run.requests.length > 0) return focusOn(firstTouch(greatest(run.requests, interestOf)));
    return run.launches.length > 0
        ? {kind: 'block', launch: 0, block: 0}
        : {kind: 'element', memory: run.memories[0], element: 0};
}
