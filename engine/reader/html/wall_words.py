"""What walls say, as patterns for text in lower case.

The languages are English, German, French, Spanish, Portuguese, Italian, Dutch, Polish, Turkish,
Russian, Arabic, Chinese, Japanese and Korean. A bot check is also known in Hindi, Bengali,
Indonesian and Vietnamese.
"""

from engine.model.page import PageVerdict

# A whole title, or a whole part of one. "Access denied for user root" is an article's title.
TITLES = {
    PageVerdict.CHALLENGE: r"just a moment|one more step|attention required|security check"
    r"|(are you|making sure you.re not) a (ro)?bot|are you (a )?human|(human|bot) verification"
    r"|robot (check|or human)|pardon our interruption|client challenge|checking your browser"
    r"|(please )?verify (that )?you( are|.re) (a )?human|captcha"
    r"|(nur )?einen moment( bitte)?|sicherheits(über)?prüfung|sicherheitsabfrage|un instant"
    r"|vérification de sécurité|un momento|verificación de seguridad|um momento|even geduld"
    r"|verificação de segurança|controllo di sicurezza|beveiligingscontrole|bir dakika lütfen"
    r"|один момент|проверка (безопасности|браузера)|вы не робот|请稍候|(安全|人机)验证"
    r"|しばらくお待ちください|セキュリティチェック|잠시만 기다리십시오|보안 확인|التحقق الأمني",
    PageVerdict.BLOCKED: r"access (to this page has been )?denied|(403 )?forbidden"
    r"|request (rejected|blocked)|(sorry, )?you( have|.ve) been blocked"
    r"|zugriff verweigert|accès (refusé|interdit)|acceso denegado|acesso negado|accesso negato"
    r"|toegang geweigerd|odmowa dostępu|erişim (engellendi|reddedildi)"
    r"|доступ (запрещ[её]н|ограничен)"
    r"|تم رفض الوصول|(拒绝|禁止)访问|访问被拒绝|アクセスが拒否されました|접근이 거부되었습니다",
    PageVerdict.LOGIN: r"(please )?(sign|log) ?(in|on)( (required|to (your account|\S+)))?"
    r"|anmeld(en|ung)|connexion|se connecter|iniciar? sesión|entrar|iniciar sessão|accedi|inloggen"
    r"|zaloguj się|logowanie|giriş( yap)?|вход|войти|авторизация|تسجيل الدخول|登[录錄入]|ログイン"
    r"|로그인",
    PageVerdict.CONSENT: r"before you continue( to \w+)?|we (value|care about) your privacy"
    r"|cookie (consent|settings)|your privacy choices|bevor sie .*fortfahren|avant d.accéder à .*"
    r"|cookie-?(einstellungen|instellingen|melding|muur)|antes de (ir a|continuar).*",
    PageVerdict.NOT_FOUND: r"(oops|sorry)?\W*(error )?(404\W*)?((page|file|article) )?not found"
    r"(\W*404)?|(error |fehler |erreur |ошибка )?404( error)?"
    r"|(oops|sorry)?\W*(this|that) page ((can.?t|could not) be found|does ?n.t exist)"
    r"|(404\W*)?(seite nicht gefunden|page (introuvable|non trouvée)|página n[oã]o? encontrada"
    r"|pagina (non trovata|niet gevonden)|nie znaleziono strony|sayfa bulunamadı"
    r"|страница не найдена"
    r"|الصفحة غير موجودة|页面(不存在|未找到)|找不到[页网]面?页?|ページが見つかりません"
    r"|페이지를 찾을 수 없습니다)",
    PageVerdict.RATE_LIMITED: r"(429 )?too many requests|rate limit exceeded|zu viele anfragen"
    r"|trop de requêtes|demasiadas solicitudes|слишком много запросов|请求(过于频繁|过多)",
    PageVerdict.HTTP_ERROR: r"(50\d )?(internal server error|bad gateway|gateway time-?out"
    r"|service (temporarily )?unavailable)|(site )?(down for|under|scheduled) maintenance"
    r"|we.ll be (right )?back( soon)?|wartungs(arbeiten|modus)|site en maintenance"
    r"|(sitio |site )?e[nm] (mantenimiento|manutenção)|технические работы|系统维护中?"
    r"|メンテナンス中",
}
PHRASES = {
    PageVerdict.CHALLENGE: r"(verify|verifying|confirm|prove|make sure) (that )?you( are|.re) "
    r"(not )?(a )?(human|(ro)?bot)|checking (if the site connection|your browser)"
    r"|press (&|and) hold|unusual traffic from your|made by a human|i.? ?a?m not a robot"
    r"|(complete|solve) the (following )?(security check|captcha|challenge)"
    r"|(ein mensch|kein (ro)?bot(er)?) (sind|bist)|(sind sie|ich bin) (ein mensch|kein roboter)"
    r"|(êtes|suis)( pas| bien)? (un (être )?)?(humain|robot)"
    r"|(eres|es|soy|é|sou|és) (un |um )?(ser )?(humano|robot|robô)"
    r"|(sei|essere|sono) un (essere umano|umano|robot)"
    r"|(een mens|geen robot) (bent|ben)|(jesteś|jestem) (człowiekiem|robotem)"
    r"|(insan olduğunuzu|robot olmadığınızı|robot değilim)|(вы|я) (не робот|человек)"
    r"|(لست|أنك) (روبوت|إنسان|برنامج روبوت)|[是为](真人|人类)|不是机器人|人机验证|完成.{0,4}验证"
    r"|人間であること|ロボットでは(ない|ありません)|사람인지|로봇이 아[닙님]"
    r"|आप (एक )?(इंसान|मानव|मनुष्य) हैं|रोबोट नहीं|আপনি (একজন )?মানুষ|রোবট ন[নই]"
    r"|anda (adalah )?manusia|(anda|saya) bukan robot"
    r"|bạn là (con )?người|không phải (là )?người máy",
    PageVerdict.BLOCKED: r"you don.t have permission to access|errors\.edgesuite\.net"
    r"|if th(is|e) (error |problem )?persists"
    r"|requested url was rejected|you( have|.ve) been blocked|incapsula incident"
    r"|not available in your (country|region)|your (request|ip( address)?) (has been|was) blocked"
    r"|(anfrage|zugriff|ip-adresse) wurde (blockiert|gesperrt|verweigert)"
    r"|(requête|accès|adresse ip) a été (bloqu|refus)|(solicitud|acceso) ha sido (bloque|deneg)"
    r"|(solicitação|acesso) foi (bloque|neg)|(запрос|ip-адрес) (был )?заблокирован"
    r"|请求已?被(拦截|拒绝)"
    r"|in ihre[mr] (land|region) nicht verfügbar|pas disponible dans votre (pays|région)"
    r"|no está disponible en (tu|su) (país|región)|недоступ\w+ в вашем регионе",
    PageVerdict.PAYWALL: r"subscribe (now |today )?to (continue|keep reading|read|unlock)"
    r"|(article|story|content|post) is (only |available |reserved |exclusively ){0,3}(for|to) "
    r"(paid |paying )?(subscribers|members)|to (continue|keep) reading.{0,40}subscri"
    r"|reached your (free |monthly )*(article )?limit|subscription is required"
    r"|(nur|exklusiv) für abonnent|weiterlesen mit|um weiterzulesen|réservée? (aux|à nos) abonnés"
    r"|nur mit (einem )?abo|abonnieren und (sofort |direkt )?weiterlesen|abonnez-vous pour"
    r"|abbonati per (continuare|leggere)|abonneer.{0,20}verder te lezen"
    r"|(exclusivo|solo|só) para (suscriptores|assinantes)"
    r"|(suscríbete|assine) para (seguir|continuar)"
    r"|riservato agli abbonati|(alleen|exclusief) voor abonnees|tylko dla (prenumerator|subskryben)"
    r"|abonelere özel|только (для )?подписчик|للمشتركين فقط|订阅后|仅限(付费|订阅|会员)"
    r"|有料会員(限定|になると)|구독자 전용",
    PageVerdict.LOGIN: r"(sign|log) ?in (or \w+( \w+)? )?to (continue|view|see|read|access)"
    r"|you (must|need to) (be )?(log|sign)(ged|ed)? ?in to (continue|view|see|read|access)"
    r"|melden sie sich an, um|müssen (sich anmelden|angemeldet sein)|connectez-vous pour"
    r"|inici[ae] sesión para|faça login para|accedi per|log in om|zaloguj się, aby"
    r"|için giriş yap|войдите.{0,20}, чтобы|تسجيل الدخول لل?م|请先?登录|登录后(查看|继续|可)"
    r"|ログインしてください|로그인이 필요",
    PageVerdict.NEEDS_JAVASCRIPT: r"(enable|turn on|requires?|needs?) javascript"
    r"|javascript (is|must be) (required|disabled|enabled|not available)|^loading\W*$"
    r"|(aktivieren sie|active[rz]|activ[ae]r?|habilit[ae]r?|ative|attiva(re)?|abilita|schakel|włącz"
    r"|включит[еь]|تفعيل|[启开][用启]) ?(o |el )?javascript"
    r"|javascript.{0,4}(aktivieren|etkinleştir|有効に|활성화)",
    PageVerdict.CONSENT: r"(we|(this|our) (web)?site)( and our( \d+)? partners)? uses? cookies"
    r"|accept (all )?cookies"
    r"|(verwende[nt]|nutz(en|t)|utilis(ons|e)|us(amos|a)|utiliz(amos|a|ziamo|za)|gebruik(en|t)"
    r"|plaatsen|używa(my)?|использ(уем|ует)|使用).{0,30}(cookie|куки)"
    r"|(cookie|çerez|쿠키).{0,30}(akzeptieren|accepteren|plaatsen|kullan|使用|사용)"
    r"|(accepter|aceptar|aceitar|accetta).{0,16}cookie|ملفات تعريف الارتباط",
    PageVerdict.NOT_FOUND: r"page (that )?you( are|.re| were)? (looking for|requested) "
    r"(does|could|can|was|is|has|might|may)"
    r"|(couldn.t|can.t|could not|cannot) find (that|the|this) page"
    r"|seite (wurde|konnte) (leider )?nicht gefunden|page .{0,30}n.existe (pas|plus)"
    r"|página .{0,30}n[oã]o? existe|страница (не найдена|не существует)|页面不存在"
    r"|ページ[はが]見つかりません",
}
# The label of a button that agrees.
AGREEMENT = (
    r"accept|agree|allow|akzeptier|zustimm|einverstanden|acept|aceit|accett|akkoord|zgadzam|akcept"
    r"|kabul|принять|принимаю|соглас|موافق|أوافق|قبول|同意|接受|동의"
)
