// An exercise's result, as the text report gives it.
const STATUSES = {
    pass: ['✓', 'passes'],
    slow: ['~', 'right, but slow'],
    fail: ['✗', 'fails'],
    todo: ['·', 'to do'],
    error: ['!', 'could not be judged'],
};

const isJudged = ({status}) => status !== 'todo' && status !== 'error';
const pointsText = ({score, max_score: most, unmeasured}) => `${commas(score)}/${commas(most - unmeasured)}`;

function partNodes(result, {parts_met: met}) {
    const parts = Object.entries(result.parts)
        .filter(([, part]) => part.max_score > 0)
        .map(([name, part]) => {
            if (part.unmeasured === part.max_score)
                return el('li.faint', {title: result.unmeasured_reason}, `${name} unmeasured`);
            if (!(name in met)) return el('li.faint', `${name} not judged yet`);
            return el(
                'li',
                el(met[name] ? 'span.pass' : 'span.fail', met[name] ? '✓ ' : '✗ '),
                `${name} ${pointsText(part)}`,
            );
        });
    return [parts, result.deductions.map(({kind, points}) => el('li.fail', `${kind} −${commas(points)}`))];
}

function findingNodes(finding, title, sources) {
    const heading = [
        el(`b.${finding.severity}`, finding.severity === 'warning' && 'warning: ', title || finding.kind),
        finding.case && `, with ${caseText(finding.case)}`,
        finding.line && el('code.faint', `  ${finding.path}:${finding.line}`),
    ];
    const places = [finding, finding.related?.line !== finding.line && finding.related].filter(place => place?.line);
    const quotes = places.map(({path, line}) => `${line} │ ${sourceLine(sources, {file: path, line}).trim()}`);
    const body =
        finding.kind === 'compile-error'
            ? el('pre', finding.message)
            : [
                  sources.length > 0 && quotes.length > 0 && el('pre', quotes.join('\n')),
                  el('p.message', finding.message),
              ];
    return [heading, [body, finding.hint && el('p.hint', el('b', 'Hint: '), finding.hint)]];
}

function verdictCard(result, facts, sources) {
    const [mark, words] = STATUSES[result.status];
    const [leading, ...others] = result.findings.map((finding, index) =>
        findingNodes(finding, facts.titles[index], sources),
    );
    const folded = (summary, body) => el('details', el('summary', summary), body);
    const {timing} = result;
    return el(
        'section.card.verdict',
        el(
            'header',
            el('h2', el(`span.${result.status}`, mark), ` ${facts.name}`),
            el(`b.${result.status}`, isJudged(result) && `${pointsText(result)}, `, words),
            isJudged(result) && el('ul.parts', partNodes(result, facts)),
        ),
        result.status === 'todo' &&
            el('p', 'Read ', el('code', facts.lesson), ', then open ', el('code', facts.file), '.'),
        result.error && el('pre', result.error),
        timing &&
            el(
                'p',
                `${commas(timing.median_us)} µs on ${timing.device}, ` +
                    `and the reference ${commas(timing.reference_us)} µs: ` +
                    `${commas(timing.ratio)}× (limit ${commas(timing.max_ratio)}×).`,
                timing.advisory && ` Advisory: ${timing.advisory}.`,
            ),
        facts.speed && el('p.message.speed', facts.speed),
        leading && el('div.leading', el('p', leading[0]), leading[1]),
        others.length > 0 &&
            folded(
                countOf(others.length, 'more finding'),
                others.map(([heading, body]) => folded(heading, body)),
            ),
        result.printed && folded(`Printed with ${caseText(facts.printed_case)}`, el('pre.printed', result.printed)),
        facts.compiler_warnings && folded('nvcc warned', el('pre', facts.compiler_warnings)),
        result.unmeasured > 0 &&
            el(
                'p.faint.small',
                `${countOf(result.unmeasured, 'more point is', 'more points are')} ` +
                    `unmeasured, neither given nor lost: ${result.unmeasured_reason}.`,
            ),
    );
}
