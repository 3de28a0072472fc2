// Other people's Markdown, drawn as React elements. No string becomes HTML, and no image or other address is fetched.
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked'
import { Fragment, type ReactNode, useMemo } from 'react'
import './markdown.css'

/** Parsing can take quadratic time, so what follows this many characters is shown as plain text. */
const MAX_PARSED = 50_000
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: '\u00a0' }

export function Markdown({ text }: { text: string }): ReactNode {
  const content = useMemo(() => draw(parse(text)), [text])
  return <div className="tr-markdown">{content}</div>
}

function parse(text: string): Token[] {
  const plain = (raw: string): Token => ({ type: 'code', raw, text: raw })
  try {
    if (text.length <= MAX_PARSED) return Lexer.lex(text)
    const end = Math.max(0, text.lastIndexOf('\n\n', MAX_PARSED))
    return [...Lexer.lex(text.slice(0, end)), plain(text.slice(end))]
  } catch {
    // Nesting deep enough to overflow the stack.
    return [plain(text)]
  }
}

function draw(tokens: Token[] = []): ReactNode {
  return tokens.map((token, index) => <Fragment key={index}>{drawOne(token as MarkedToken)}</Fragment>)
}

function drawOne(token: MarkedToken): ReactNode {
  switch (token.type) {
    case 'space':
    case 'def':
      return null
    case 'heading':
      // Not an `h1`: its levels are not those of the page around it.
      return (
        <p className="tr-markdown-heading" data-depth={token.depth}>
          {draw(token.tokens)}
        </p>
      )
    case 'paragraph':
      return <p>{draw(token.tokens)}</p>
    case 'blockquote':
      return <blockquote>{draw(token.tokens)}</blockquote>
    case 'list': {
      const items = token.items.map((item, index) => <li key={index}>{draw(item.tokens)}</li>)
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>
    }
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ '
    case 'table':
      return drawTable(token)
    case 'code':
      return <pre className="tr-code">{token.text}</pre>
    case 'codespan':
      return <code className="tr-code">{token.text}</code>
    case 'strong':
    case 'em':
    case 'del':
      return <token.type>{draw(token.tokens)}</token.type>
    case 'hr':
    case 'br':
      return <token.type />
    case 'link':
      return drawLink(token.href, draw(token.tokens))
    case 'image':
      return drawLink(token.href, `[${token.text || token.href}]`)
    case 'escape':
      return token.text
    case 'text':
      return token.tokens ? draw(token.tokens) : token.text.replace(/&([a-z]+);/g, unescapeEntity)
    case 'html':
      return token.block ? <pre className="tr-code">{token.raw.trimEnd()}</pre> : token.raw
    default:
      return token.raw
  }
}

function unescapeEntity(whole: string, name: string): string {
  return Object.hasOwn(ENTITIES, name) ? ENTITIES[name]! : whole
}

function drawLink(href: string, label: ReactNode): ReactNode {
  return /^https?:\/\//i.test(href) ? (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {label}
    </a>
  ) : (
    <span title={href}>{label}</span>
  )
}

function drawTable({ header, rows }: Tokens.Table): ReactNode {
  const drawRow = (cells: Tokens.TableCell[], Cell: 'th' | 'td', key: number): ReactNode => (
    <tr key={key}>
      {cells.map(({ tokens, align }, index) => (
        <Cell key={index} style={{ textAlign: align ?? 'start' }}>
          {draw(tokens)}
        </Cell>
      ))}
    </tr>
  )
  return (
    <table>
      <thead>{drawRow(header, 'th', 0)}</thead>
      <tbody>{rows.map((cells, index) => drawRow(cells, 'td', index))}</tbody>
    </table>
  )
}
