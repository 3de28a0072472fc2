import { defineStrings } from '../host/language.ts'

export const strings = defineStrings({
  title: ['Access token', '访问令牌'],
  none: ['Not set', '未设置'],
  on: ['On', '已启用'],
  off: ['Off', '已停用'],
  intro: [
    'With a token on, changes, connection tests and showing secrets all ask for it. A browser asks once until DSH restarts.',
    '启用后，更改设置、测试连接和查看密钥都需要令牌。在 DSH 重启之前，每个浏览器只询问一次。',
  ],
  config: [
    "It comes from Toolroom's config in cordis.patch.yml. Change it there.",
    '令牌来自 cordis.patch.yml 中 Toolroom 的配置，请在那里修改。',
  ],
  environment: [
    'It comes from DSH_TOOLROOM_TOKEN. Change it there and restart DSH.',
    '令牌来自 DSH_TOOLROOM_TOKEN。请在那里修改并重启 DSH。',
  ],
  set: ['Set a token', '设置令牌'],
  change: ['Change the token', '更换令牌'],
  switchOff: ['Switch off', '停用'],
  switchOn: ['Switch on', '启用'],
  remove: ['Delete the token', '删除令牌'],
  current: ['Current token', '当前令牌'],
  forgot: [
    'Forgot it? Run "toolroom call access.remove" in a terminal.',
    '忘记了？请在终端中运行“toolroom call access.remove”。',
  ],
  next: ['New token', '新令牌'],
  nextNote: [
    'At least 8 characters. Keep a copy: it cannot be shown again.',
    '至少 8 个字符。请自行保存，之后无法再次显示。',
  ],
  generate: ['Generate one', '随机生成'],
  ask: ['Enter the access token', '输入访问令牌'],
  once: ['This browser will not ask again until DSH restarts.', '在 DSH 重启之前，此浏览器不会再次询问。'],
  confirm: ['Confirm', '确认'],
})
