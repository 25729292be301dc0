#show regex("[♭♯]"): set text(1.25em, top-edge: 0pt)

// A chord is (root, suffix, bass). In numbers the suffix is raised, or 5 with a 7th would be 57.
#let chord((root, suffix, bass)) = {
  let minor = if song.numbers and suffix.match(regex("^m($|[^a])")) != none { "m" } else { "" }
  let rest = suffix.slice(minor.len())
  root + minor + if song.numbers { super(typographic: false, size: 0.7em, rest) } else { rest }
  if bass != "" { "/" + bass }
}

// A word is pieces of (chords, text). A line wraps only between words.
#let words(line) = {
  let tall = line.any(word => word.any(((chords, _)) => chords.len() > 0))
  let piece((chords, letters), last) = {
    let names = box(height: 0.75em, strong(chords.map(c => chord(c) + h(0.45em)).join()))
    // Chords that push a word apart leave a hyphen in it.
    let hyphen = if not last { context if measure(names).width > measure(letters + " -").width { " -" } }
    box(stack(spacing: 0.35em, ..if tall { (names,) }, box(height: 0.7em, letters + hyphen)))
  }
  let word(pieces) = box(pieces.enumerate(start: 1).map(((n, each)) => piece(each, n == pieces.len())).join())
  block(spacing: 0.65em, breakable: false, par(
    hanging-indent: 1em,
    line.map(word).join(" "),
  ))
}

// A bar is chords with their beats. Those that share one are underlined, with a dot a beat if uneven.
#let bar((meter, chords)) = {
  let uneven = chords.map(((_, beats)) => beats).dedup().len() > 1
  let shown = chords.map(((name, beats)) => box({
    if uneven { place(top + center, dy: -0.95em, "·" * beats) }
    chord(name)
  })).join(h(0.4em))
  if meter != "" { text(0.65em, "(" + meter + ")") + h(0.2em) }
  if song.numbers and chords.len() > 1 { box(stroke: (bottom: 0.6pt), outset: (bottom: 0.25em), shown) } else { shown }
}

#let bars(all, size, across: 4, width: 1fr) = text(size, weight: "bold", grid(
  columns: across * (width,),
  inset: (x: 0.4em, y: 0.2em),
  row-gutter: 0.6em,
  ..all.map(each => grid.cell(stroke: if not song.numbers { (x: 0.5pt) }, bar(each))),
))

// Four to a row, or two where a bar's chords would not fit in a quarter of it.
#let wordless(all) = if all.len() > 0 {
  layout(room => {
    let crowded = all.any(each => measure(bars((each,), 1em, across: 1, width: auto)).width > room.width / 4)
    bars(all, 1em, across: if crowded { 2 } else { 4 })
  })
}

#let heading(section) = {
  strong(upper(text(0.85em, section.name)))
  if section.remark != "" { h(0.6em) + emph(section.remark) }
}

#let with-words(size, sections: song.sections) = for section in sections {
  set text(size)
  block(above: 1.5em, breakable: section.lines.len() + section.bars.len() / 4 > 10, {
    block(below: 0.7em, sticky: true, heading(section))
    wordless(section.bars)
    section.lines.map(words).join()
  })
}

#let in-bars(size, across) = for section in song.sections {
  block(above: 1em, breakable: section.bars.len() > 32, stroke: (top: 0.4pt + gray), inset: (top: 0.8em), grid(
    columns: (48mm, 1fr),
    column-gutter: 4mm,
    heading(section) + linebreak() + text(9pt, luma(90), section.cue),
    bars(section.bars, size, across: across) + section.lines.map(words).join(),
  ))
}

#v(2mm)
// The largest type that takes one page, with longer rows or two columns if need be, and else two pages.
#context {
  let width = page.width - 30mm
  let room = page.height - here().position().y - 20mm
  if song.numbers {
    let fits(layout) = measure(block(width: width, in-bars(..layout))).height < room - 5mm
    let found = ((15pt, 4), (13pt, 4), (12pt, 4), (12pt, 8)).find(fits)
    in-bars(..if found == none { (15pt, 4) } else { found })
  } else {
    let height(size, count) = measure(block(width: (width - 8mm * (count - 1)) / count, with-words(size))).height
    let fits((size, count)) = height(size, count) < room * (count - 0.25 * (count - 1))
    let unwrapped((size, count)) = song.sections.all(section => section.lines.all(line => {
      measure(text(size, words(line))).width <= (width - 8mm * (count - 1)) / count
    }))
    let layouts = ((13pt, 1), (12pt, 1), (12pt, 2), (11pt, 2), (10pt, 2))
    let found = layouts.find(each => fits(each) and unwrapped(each))
    let found = if found == none { layouts.find(fits) } else { found }
    let (size, count) = if found == none { (10.5pt, 2) } else { found }
    // Columns that take one page are parted between the two sections that leave them most even.
    let halves(cut) = (song.sections.slice(0, cut), song.sections.slice(cut)).map(each => with-words(size, sections: each))
    let taller(cut) = calc.max(..halves(cut).map(half => measure(block(width: (width - 8mm) / 2, half)).height))
    let cuts = if count == 2 and found != none { range(1, song.sections.len()) } else { () }
    let cut = cuts.sorted(key: cut => (taller(cut), -cut)).at(0, default: none)
    if cut != none and taller(cut) < room - 5mm {
      grid(columns: (1fr, 1fr), column-gutter: 8mm, ..halves(cut))
    } else {
      columns(count, gutter: 8mm, with-words(size))
    }
  }
}
