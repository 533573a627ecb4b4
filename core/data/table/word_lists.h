// Lists of words in lower case, each between spaces. They are samples: a column needs only some of its values listed.
#pragma once

#include <string_view>

namespace hg::sheet::lists {

constexpr std::string_view kIds =
    " id ids uid uuid guid identifier identification identifiant identificador identificativo kennung ид "
    "идентификатор 标识 標識 识别码 아이디 معرف מזהה "
    "idno idnum hhid ";

constexpr std::string_view kCodes =
    " no nr nbr num number numero número numéro nummer numer numarası nomor code codigo código codice kod kode "
    "ref reference key token номер код 号 號 号码 號碼 编号 編號 编码 代码 番号 コード "
    "번호 코드 رقم מספר संख्या ";

constexpr std::string_view kNames =
    " name names nom nombre nome naam navn namn nimi nazwa név nume ad adı isim nama tên jméno имя ім "
    "όνομα 名 名字 名称 名稱 名前 이름 اسم الاسم نام שם नाम নাম "
    "ชื่อ "
    "meno име vārds vardas jina անուն სახელი பெயர் ";

/// Headers that are identifiers by themselves.
constexpr std::string_view kPersonal =
    " surname forename firstname lastname fullname nickname username login fname lname ssn nino mrn iban passport "
    "imei vin cpf dni nif pesel aadhaar bsn vorname nachname familienname prénom prenom apellido apellidos "
    "sobrenome cognome achternaam voornaam efternamn etternavn sukunimi imię nazwisko příjmení soyad soyadı "
    "фио фамилия отчество прізвище снилс инн паспорт επώνυμο "
    "ονοματεπώνυμο 姓名 姓 氏名 学号 學號 工号 账号 帐号 帳號 卡号 身份证 "
    "病历号 住院号 车牌 성명 학번 "
    "fornavn efternavn förnamn etunimi eesnimi perekonnanimi uzvārds pavardė priezvisko prezime priimek "
    "vezetéknév keresztnév prenume презиме επίθετο ազգանուն გვარი "
    "นามสกุล उपनाम ";

/// With a word for a name, these say that it is a person's.
constexpr std::string_view kNameParts = " first last full given family middle maiden sur nick screen complet completo ";

constexpr std::string_view kSubjects =
    " patient person subject subj participant respondent customer cust client user member employee emp student "
    "pupil teacher doctor physician nurse clinician surgeon author owner driver passenger guest buyer seller "
    "donor applicant candidate player athlete speaker rater annotator agent salesperson manager director sender "
    "recipient household individual volunteer tenant borrower holder account acct device serial machine vehicle "
    "animal specimen recording invoice kunde kunden patienten mitarbeiter benutzer teilnehmer proband schüler "
    "arzt konto matrikel personne utilisateur employé élève médecin compte paciente cliente usuario usuário "
    "persona pessoa empleado alumno aluno médico cuenta conta paziente utente klant patiënt pacjent klient "
    "hasta müşteri pasien pelanggan пациент пациента клиент клиента "
    "пользователь пользователя сотрудник студент врач счет "
    "счёт счета ασθενής 患者 病人 客户 客戶 顾客 顧客 用户 用戶 会员 会員 "
    "员工 社員 学生 医生 受试者 被験者 设备 订单 账户 口座 ユーザー 환자 고객 "
    "사용자 회원 학생 계좌 مريض المريض عميل العميل الحساب بیمار "
    "מטופל לקוח मरीज ग्राहक "
    "pid judge referee coach artist actor therapist interviewer examiner inspector technician ";

/// These count only beside a word for an id, a number or a name.
constexpr std::string_view kThings =
    " pat pt staff order case record session policy security insurance claim personal card transaction ticket "
    "licence license child mother father contact ";

/// Things that a study numbers. Over words, as with "unit" over "kg", these say nothing.
constexpr std::string_view kNumbered =
    " case record unit sample session item object entity instance run batch lot plot pen cage litter "
    "herd flock nest colony cow calf bull sire dam pig sow sheep ewe lamb goat horse dog cat mouse rat rabbit monkey "
    "bird chick hen fish bee tree plant child baby infant mother family pair couple worker engine motor pump "
    "turbine wafer car truck bus ship shop store farm firm school clinic hospital kuh "
    "maus tier probe vache souris vaca ratón muestra ";

constexpr std::string_view kContacts =
    " email mail phone telephone tel mobile cellphone fax address addr street url website homepage ip telefon "
    "telefono teléfono téléphone telefone telefoon handy celular courriel correo adresse anschrift straße "
    "strasse dirección direccion endereço indirizzo adres alamat телефон почта адрес "
    "τηλέφωνο διεύθυνση 电话 電話 手机 手機 邮箱 郵箱 邮件 地址 住址 住所 "
    "メール アドレス 전화 이메일 주소 هاتف الهاتف البريد العنوان تلفن "
    "טלפון כתובת फोन पता ";

/// Headers of categories and of measures.
constexpr std::string_view kKinds =
    " type kind class category subcategory group label target status level grade tier segment sector industry "
    "genre species breed variety genus taxon crop brand make model manufacturer country nation nationality state "
    "province region county district city town borough neighborhood neighbourhood continent island location site "
    "origin destination dest airport airline carrier station zone postcode zip zipcode postal plz language "
    "currency sex gender race ethnicity religion education occupation job role department team league party "
    "company distributor operator product color colour size material method mode channel source reason cause "
    "diagnosis icd disease symptom drug medication treatment condition activity action event outcome result "
    "course sport cuisine weekday day week month quarter season year hour minute second date time timestamp ts "
    "period step frame epoch t x y z age price cost amount salary income wage revenue sales profit budget gross "
    "balance total sum count quantity volume population pop gdp area weight height length distance pressure score "
    "rate value bytes duration typ art klasse kategorie gruppe land bundesland stadt ort kreis marke beruf farbe "
    "jahr monat tag alter preis betrag umsatz einwohner pays ville région département catégorie classe espèce "
    "marque métier année mois jour prix tipo clase categoría categoria país pais paese estado provincia "
    "región ciudad cidade città municipio especie marca producto produto año ano mes día precio kraj miasto "
    "ülke şehir тип вид класс категория группа страна регион "
    "область город марка год месяц цена сумма 类型 类别 类 型 种类 "
    "品种 物种 国家 国 省 省份 市 城市 区 地区 县 品牌 产品 商品 职业 部门 行业 "
    "民族 颜色 诊断 性别 星期 年 月 日期 时间 年龄 价格 金额 邮编 型号 種類 種別 "
    "都道府県 県 地域 종류 유형 국가 지역 도시 نوع الدولة البلد المدينة "
    "סוג מדינה עיר देश राज्य शहर "
    "rank title position profession major discipline term topic issue room units dept trt env environment "
    "block replicate loc gen genotype cultivar strain village territory shade berufe tätigkeit abteilung "
    "branche gemeinde produkt hersteller diagnose modell sprache couleur emploi poste commune departement produit "
    "secteur langue profesión ocupación puesto cargo oficio profissão ocupação cor setor departamento "
    "localidad nacionalidad professione lavoro mestiere colore nazione regione comune prodotto settore beroep "
    "functie kleur plaats woonplaats gemeente provincie soort merk yrke erhverv stilling färg farve farge kommun "
    "kommune län fylke ammatti väri maa kaupunki kunta maakunta tuote tyyppi amet värv riik linn zawód "
    "stanowisko kolor państwo miejscowość województwo powiat kategoria rodzaj marka povolání profese "
    "povolanie barva farba země stát krajina město mesto obec okres druh foglalkozás munkakör szín ország "
    "város megye település típus kategória termék profesie ocupație meserie culoare țară țara oraș "
    "județ categorie produs tip zanimanje poklic boja država zemlja grad općina vrsta kategorija profesija "
    "krāsa spalva valsts šalis pilsēta miestas meslek renk il ilçe bölge tür kategori ürün peşə rəng "
    "ölkə şəhər rayon pekerjaan jabatan warna negara kota kabupaten provinsi jenis produk nghề nghiệp "
    "màu sắc nước tỉnh phố loại kazi rangi nchi mji профессия должность цвет "
    "район отрасль товар продукт бренд модель отдел диагноз "
    "професія посада колір країна місто регіон категорія "
    "професия цвят държава град професија занимање боја држава "
    "επάγγελμα χρώμα χώρα πόλη περιοχή νομός κατηγορία τύπος "
    "προϊόν մասնագիտություն գույն երկիր քաղաք პროფესია "
    "ფერი ქვეყანა ქალაქი 职位 岗位 工种 专业 職業 職位 職種 "
    "役職 部署 色 顏色 國家 縣市 類別 類型 產品 製品 国名 都市 市区町村 カテゴリ "
    "직업 직종 직책 부서 색상 색깔 나라 제품 상품 분류 المهنة مهنة الوظيفة "
    "اللون لون دولة بلد مدينة المنطقة المحافظة الفئة النوع "
    "المنتج الجنسية شغل رنگ کشور شهر استان מקצוע צבע ארץ יישוב "
    "אזור קטגוריה מוצר पेशा व्यवसाय रंग जिला ज़िला "
    "जिल्ला श्रेणी प्रकार পেশা রং রঙ দেশ শহর "
    "জেলা தொழில் நிறம் நாடு நகரம் மாவட்டம் "
    "อาชีพ สี ประเทศ เมือง จังหวัด ประเภท "
    "สินค้า "
    "mfr ";

/// Headers that say nothing.
constexpr std::string_view kBlanks =
    " column col field var variable feature feat attr attribute unnamed data foo bar baz spalte colonne columna "
    "列 字段 ";

/// Headers of dates that have passed.
constexpr std::string_view kPast =
    " birth born dob birthday birthdate bday dateofbirth death died deceased founded built hired geburtsdatum "
    "geburtstag geboren geb naissance né nacimiento nascimento nascita geboortedatum födelsedatum urodzenia "
    "narození doğum lahir рождения народження γέννησης 出生 生日 生年月日 "
    "誕生日 생년월일 생일 الميلاد تولد לידה जन्म ";

/// Headers of dates that may be to come.
constexpr std::string_view kFuture =
    " expiry expires expire expiration exp due maturity matures deadline until valid renewal retirement planned "
    "scheduled forecast projected expected next ablauf ablaufdatum fällig fälligkeit gültig échéance "
    "echeance vencimiento caducidad vencimento validade scadenza vervaldatum ważności окончания "
    "погашения годности 到期 有效期 截止 期限 満期 만료 만기 انتهاء "
    "الانتهاء ";

/// These mark a name that follows them.
constexpr std::string_view kTitles = " mr mrs ms miss dr prof herr frau mme sra ";

/// Given names and surnames.
constexpr std::string_view kPeople =
    " james john robert michael william david richard joseph thomas "
    "charles christopher daniel matthew anthony mark donald steven paul andrew joshua kenneth kevin brian george "
    "timothy ronald edward jason jeffrey ryan jacob gary nicholas eric jonathan stephen larry justin scott "
    "brandon benjamin samuel gregory alexander frank patrick raymond jack dennis jerry tyler aaron adam nathan "
    "henry peter zachary kyle ethan noah liam oliver lucas leo oscar harry arthur alan albert carl sean simon "
    "victor bob tom tim jim joe ben sam dan dave mike steve nick alex max fred bill chris charlie ian luke owen "
    "hugo felix mary patricia jennifer linda elizabeth barbara susan jessica sarah sara karen lisa nancy betty "
    "margaret sandra ashley kimberly emily donna michelle carol amanda dorothy melissa deborah stephanie rebecca "
    "sharon laura cynthia kathleen amy angela anna ann anne brenda pamela emma nicole helen samantha katherine "
    "christine rachel janet catherine maria heather diane ruth julie julia joyce kelly lauren hannah megan olivia "
    "sophia sofia sophie isabella mia ava amelia alice grace jane eve eva kate lucy chloe zoe clara nina nora "
    "ella erin heidi judy diana fiona irene ada smith johnson williams jones miller davis wilson anderson taylor "
    "moore jackson martin lee thompson harris clark lewis robinson walker allen wright hill adams nelson baker "
    "campbell mitchell carter roberts evans turner parker collins edwards stewart morris murphy rogers morgan "
    "cooper peterson reed bailey hughes davies watson doe josé jose juan luis carlos jorge pedro miguel manuel "
    "francisco antonio javier diego pablo alejandro fernando ricardo sergio andrés joão joao paulo rafael "
    "gabriel tiago maría ana carmen lucía lucia isabel marta elena rosa paula camila valentina juana beatriz "
    "garcía garcia rodríguez rodriguez martínez martinez hernández hernandez lópez lopez gonzález gonzalez "
    "pérez perez sánchez sanchez ramírez ramirez torres flores gómez gomez díaz diaz fernández fernandez "
    "ruiz silva santos oliveira souza pereira ferreira costa almeida jean pierre michel jacques louis françois "
    "nicolas philippe andré luc marie camille claire léa chloé nathalie isabelle dubois durand bernard moreau "
    "lefebvre leroy dupont giuseppe giovanni marco luca francesco matteo paolo giulia francesca chiara rossi "
    "russo ferrari esposito bianchi ricci hans klaus jürgen wolfgang stefan andreas markus uwe lukas jonas jan "
    "karl ursula monika petra sabine katrin lena greta müller mueller schmidt schneider fischer weber meyer "
    "wagner becker schulz hoffmann koch jansen vries bakker lars erik sven anders nils ingrid astrid hansen "
    "nielsen jensen olsen johansson andersson karlsson mikko virtanen korhonen piotr krzysztof tomasz paweł "
    "andrzej marek katarzyna agnieszka małgorzata nowak novák novak jiří petr nagy kovács lászló popescu "
    "ivan dmitri sergei vladimir olga natalia tatiana igor mehmet mustafa ayşe fatma emre zeynep yılmaz kaya "
    "demir şahin çelik mohammed muhammad mohamed ahmed ahmad ali omar hassan hussein ibrahim yusuf khalid "
    "abdullah fatima aisha layla mariam amir reza khan rahman raj rahul amit anil ravi sanjay vijay arjun priya "
    "anita sunita pooja deepa neha kumar singh sharma patel gupta shah reddy rao das devi budi siti dewi agus "
    "putri wang li zhang liu chen yang huang zhao wu zhou xu lin wei ming wong chan kim park choi jung nguyen "
    "nguyễn tran trần lê phạm pham hoàng thị văn sato suzuki takahashi tanaka watanabe ito yamamoto "
    "nakamura kobayashi hiroshi yuki kenji akira kwame kofi amina chinedu ngozi okafor okeke adeyemi mensah "
    "diallo traoré mwangi otieno dlamini thabo александр алексей андрей дмитрий "
    "сергей иван михаил николай владимир павел петр пётр игорь "
    "юрий максим олег анна мария елена ольга наталья татьяна "
    "ирина светлана екатерина юлия анастасия олександр олена "
    "оксана γιώργος γεώργιος γιάννης ιωάννης νίκος νικόλαος "
    "δημήτρης κώστας κωνσταντίνος μαρία ελένη κατερίνα άννα "
    "σοφία محمد أحمد احمد علي علی حسن حسين حسین عمر خالد يوسف "
    "إبراهيم محمود عبد عبدالله سعيد رضا فاطمة فاطمه عائشة مريم "
    "مریم زينب سارة ليلى نور דוד משה יוסף אברהם דניאל שרה רחל "
    "מיכל נועה יעל כהן לוי מזרחי פרץ राम राहुल अमित राज "
    "विजय संजय सुनील प्रिया सीता पूजा अनीता "
    "सुनीता कुमार सिंह शर्मा वर्मा गुप्ता "
    "पटेल यादव देवी রহমান হোসেন ইসলাম দাস "
    "สมชาย สมศักดิ์ สมศรี นาย นาง นางสาว "
    "jeremy christian keith roger terry gerald harold austin lawrence jesse dylan bryan billy bruce logan wayne "
    "roy ralph randy eugene vincent russell bobby philip johnny bradley travis derek craig shawn todd cody marcus "
    "curtis danny tony jeff greg matt andy pete phil rob ron don ken ted jake josh nate caleb connor evan isaac "
    "elijah colin neil graham stuart trevor barry gordon howard walter douglas glenn dale shirley carolyn "
    "victoria christina joan evelyn judith andrea cheryl jacqueline martha gloria teresa theresa janice kathryn "
    "frances doris abigail denise marilyn danielle beverly natalie brittany kayla alexis lori tiffany erica "
    "kristen kristin tammy tracy stacy wendy dawn monica vanessa veronica melanie alicia jasmine courtney katie "
    "jenny jill sally molly ellen carrie caroline valerie leslie lindsay shannon tina tara gina dana sheila rita "
    "joanna joanne alexandra alison allison bethany beth liz pam becky cindy kathy phillips cox richardson brooks "
    "bennett sanders myers ross foster powell jenkins perry sullivan fisher henderson coleman simmons patterson "
    "hamilton reynolds griffin wallace hayes bryant gibson ellis stevens murray marshall owens harrison mcdonald "
    "kennedy wells tucker hicks crawford boyd warren dixon shaw holmes robertson daniels palmer ferguson hawkins "
    "perkins hudson spencer gardner stephens payne pierce matthews arnold watkins olson carroll duncan snyder "
    "hart cunningham armstrong riley harper weaver greene elliott chapman walsh byrne doyle gallagher quinn "
    "ángel alberto alfonso álvaro enrique eduardo emilio felipe gonzalo guillermo ignacio jaime jesús joaquín "
    "julio marcos mario ramón raúl roberto rubén santiago vicente víctor héctor óscar adrián adriana "
    "ángela carla carlota claudia cristina daniela dolores gabriela inés josefa luisa manuela mariana "
    "pilar raquel rocío silvia sofía susana yolanda bruno caio davi diogo duarte gustavo guilherme henrique "
    "leonardo luiz matheus nuno rodrigo rui thiago vitor fernanda inês joana juliana larissa leonor letícia "
    "luana matilde moreno muñoz romero alonso navarro ramos gil serrano molina ortega delgado castro ortiz rubio "
    "medina castillo vargas reyes cruz morales rivera mendoza herrera aguilar rojas guerrero rodrigues alves "
    "gomes ribeiro carvalho lopes soares fernandes vieira barbosa rocha dias nunes moreira mendes martins "
    "gonçalves araújo cardoso teixeira correia pinto sousa marques freitas monteiro alain antoine arnaud "
    "benoît christophe claude denis didier émile éric étienne frédéric georges gérard gilles guillaume guy "
    "henri julien laurent marc marcel mathieu maurice olivier pascal patrice rémy rené sébastien stéphane "
    "thierry xavier yves agnès amélie aurélie brigitte cécile céline chantal christiane élise élodie "
    "émilie françoise hélène jeanne juliette louise lucie madeleine manon margot martine monique odette "
    "pauline sylvie véronique lefèvre roux fournier girard bonnet lambert fontaine rousseau faure mercier "
    "guérin boyer garnier chevalier legrand gauthier perrin morel renard masson marchand duval dumont lemaire "
    "alessandro alessandra alessia angelo carlo davide enrico fabio federico federica filippo franco giacomo "
    "giorgio giorgia lorenzo luigi massimo maurizio michele nicola pietro riccardo salvatore simone stefano "
    "vincenzo giovanna martina paola romano colombo marino greco gallo conti mancini giordano rizzo lombardi "
    "moretti barbieri fontana santoro mariani rinaldi caruso bernd dieter dirk florian franz friedrich fritz "
    "gerhard günter heinz helmut herbert holger horst joachim johann johannes jörg josef kai kurt manfred "
    "matthias norbert otto rainer ralf rolf rudolf sebastian thorsten tobias ulrich werner wilhelm anja anke "
    "birgit christa elisabeth elke erika gabriele gisela hanna heike helga hildegard ilse inge johanna karin "
    "katharina katja kerstin renate stefanie susanne ute schäfer schröder neumann braun krüger lange krause "
    "lehmann köhler huber kaiser fuchs peters scholz möller hahn bram daan jeroen joost kees maarten pieter "
    "ruben sander thijs willem wim anouk femke lotte marieke sanne visser smit meijer mulder dijk dekker brouwer "
    "janssen peeters maes jacobs willems hendriks aksel bjørn björn christer emil frederik gunnar gustav henrik "
    "jens jesper johan jørgen knut leif magnus mads mats mikael mikkel morten niels ole olav rasmus søren "
    "torben anette bente birgitta camilla elin elsa gunilla hanne ida inger karina kirsten kristina lene linnea "
    "maja malin marianne mette pia signe sigrid tove ulla pedersen andersen larsen sørensen rasmussen "
    "christensen kristiansen johansen petersen madsen antti juha juhani jukka kari matti pekka timo tapani olavi "
    "aino anneli helena kaarina liisa marja päivi tuula sari nieminen mäkinen mäkelä hämäläinen laine "
    "heikkinen koskinen järvinen lehtonen saarinen salminen andres jüri toomas tiina tamm saar sepp mägi "
    "jānis andris māris inese ilze bērziņš kalniņš ozoliņš tomas vytautas antanas darius rasa rūta "
    "grzegorz jacek jakub janusz józef kamil łukasz maciej marcin mariusz mateusz michał rafał stanisław "
    "wojciech zbigniew aleksandra dorota elżbieta ewa karolina magdalena zofia kowalczyk wójcik woźniak mazur "
    "krawczyk kaczmarek zając król františek jaroslav karel ladislav lukáš milan miroslav ondřej pavel "
    "tomáš václav vladimír zdeněk ján jozef alena hana ivana jana lenka tereza veronika zuzana svoboda "
    "dvořák andrás attila ferenc gábor imre istván jános józsef péter sándor tamás zoltán zsolt "
    "erzsébet éva ilona judit katalin zsuzsanna tóth szabó horváth varga molnár németh farkas balogh "
    "takács alexandru andrei constantin gheorghe mihai nicolae vasile ioana mihaela boris branko dragan goran "
    "josip luka marko nikola zoran ivica jelena marija milica vesna horvat hasan hüseyin ismail murat osman "
    "ömer burak kemal elif emine hatice özlem merve yıldız yıldırım öztürk aydın özdemir arslan doğan "
    "adel karim mahmoud mohammad nasser samir tariq youssef leila nadia noor salma yasmin zainab aditya ajay "
    "akash anand ashok deepak ganesh kiran krishna mahesh manoj nikhil prakash rajesh rakesh ramesh rohan rohit "
    "sunil suresh vikram anjali divya kavita lakshmi meena nisha rekha shreya sneha agarwal joshi mehta mishra "
    "nair iyer jain verma yadav chopra desai bambang dian eko indra putra wahyu wati santoso wijaya saputra "
    "hidayat setiawan abdul abubakar adebayo chidi emeka femi ifeanyi juma musa olumide sipho tunde zanele "
    "владислав виктор виталий валерий василий вадим геннадий "
    "григорий денис евгений константин роман артём илья кирилл "
    "никита борис анатолий александра валентина вера виктория "
    "галина дарья евгения лариса любовь людмила марина надежда "
    "нина полина софия тамара ксения андрій сергій володимир "
    "микола іван василь дмитро юрій тетяна наталія ірина марія "
    "ганна георги димитър петър стоян тодор αλέξανδρος ανδρέας "
    "αντώνιος αθανάσιος βασίλειος δημήτριος παναγιώτης "
    "χρήστος μιχαήλ αγγελική αικατερίνη βασιλική γεωργία "
    "δήμητρα ειρήνη արամ արմեն դավիթ տիգրան անահիտ աննա մարիամ "
    "გიორგი დავით ლევან ნინო თამარ მარიამ "
    "مصطفى عثمان طارق ياسر سامي كريم وليد هدى سلمى منى أمينة "
    "خديجة مهدی امیر علیرضا زهرا سارا نرگس زینب محمدی حسینی "
    "احمدی کریمی رضایی موسوی יעקב יצחק חיים אורי איתי עומר נועם "
    "אסתר רבקה תמר שירה מרים ביטון פרידמן अजय अनिल अशोक "
    "दीपक मनोज मोहन राजेश रमेश सुरेश गीता "
    "रेखा लक्ष्मी जोशी मिश्रा ";

constexpr std::string_view kSurnameEnds =
    " ов ова ев ева ёв енко ский ская швили οπουλος όπουλος "
    "οπούλου άκης ίδης յան შვილი ძე owski owska ewski ewska inski iński ińska "
    "ović ovic ević ová enko escu oğlu opoulos sson dóttir "
    "чук юк ström qvist gren dottir auskas evičius avičius aitė ienė czyk wicz zadeh زاده "
    "ez ov ev ova eva mann ";

constexpr std::string_view kEastAsianSurnames =
    " 王 李 张 張 刘 劉 陈 陳 杨 楊 黄 黃 赵 趙 吴 吳 周 徐 孙 孫 马 馬 朱 胡 郭 何 高 "
    "林 罗 羅 郑 鄭 梁 谢 謝 宋 唐 许 許 韩 韓 冯 馮 邓 鄧 曹 彭 曾 肖 田 董 袁 潘 于 "
    "蒋 蔣 蔡 余 杜 叶 葉 程 苏 蘇 魏 吕 呂 丁 任 沈 姚 卢 姜 崔 钟 谭 陆 汪 范 金 石 "
    "廖 贾 夏 韦 付 方 白 邹 孟 熊 秦 邱 江 尹 薛 闫 段 雷 侯 龙 史 陶 黎 贺 顾 毛 郝 "
    "龚 邵 万 钱 严 武 戴 莫 孔 汤 洪 賴 褚 卫 欧阳 佐藤 鈴木 渡辺 渡邊 伊藤 山本 "
    "中村 小林 加藤 吉田 山田 佐々木 山口 松本 井上 木村 斎藤 清水 山崎 森 池田 "
    "橋本 阿部 山下 中島 前田 藤田 小川 後藤 岡田 長谷川 村上 近藤 김 이 박 최 정 "
    "강 조 윤 장 임 한 오 서 신 권 황 안 송 류 전 홍 고 문 양 손 배 백 허 유 남 ";

constexpr std::string_view kStreets =
    " st street rd road ave avenue blvd boulevard lane ln drive dr way court ct place pl terrace close crescent "
    "apt suite box rue chemin allée calle avenida av plaza rua via viale piazza corso ul ulica cad sok sokak "
    "jalan jl đường ул улица проспект пр вул οδός شارع خیابان רחוב "
    "मार्ग रोड ถนน ";

constexpr std::string_view kStreetEnds =
    " straße strasse str weg platz gasse allee straat laan gatan vägen gade vej veien katu 路 街 道 巷 弄 "
    "室 丁目 番地 로 길 ";

/// Countries, states, large cities, the calendar, and words that names of people seldom hold.
constexpr std::string_view kCommon =
    " afghanistan albania algeria angola argentina armenia australia austria bahamas bangladesh barbados belarus "
    "belgium belize benin bolivia botswana brazil bulgaria burundi cambodia cameroon canada chile china colombia "
    "congo rica croatia cuba cyprus czechia denmark ecuador egypt salvador england estonia ethiopia fiji finland "
    "france gabon germany ghana greece grenada guatemala guinea haiti honduras hong hungary iceland india "
    "indonesia iran iraq ireland israel italy jamaica japan kazakhstan kenya korea kuwait laos latvia lebanon "
    "liberia libya lithuania luxembourg madagascar malawi malaysia mali malta mexico mongolia morocco mozambique "
    "myanmar namibia nepal netherlands zealand nicaragua niger nigeria norway oman pakistan panama paraguay peru "
    "philippines poland portugal qatar romania russia rwanda arabia scotland senegal serbia singapore slovakia "
    "slovenia somalia spain lanka sudan sweden switzerland syria taiwan tanzania thailand tunisia turkey uganda "
    "ukraine uruguay usa uk uzbekistan venezuela vietnam yemen zambia zimbabwe africa asia europe america alabama "
    "alaska arizona arkansas california colorado connecticut delaware florida georgia hawaii idaho illinois "
    "indiana iowa kansas kentucky louisiana maine maryland massachusetts michigan minnesota mississippi missouri "
    "montana nebraska nevada ohio oklahoma oregon pennsylvania tennessee texas utah vermont virginia washington "
    "wisconsin wyoming carolina dakota ontario quebec alberta queensland pradesh bayern sachsen hessen london "
    "paris berlin madrid rome vienna amsterdam moscow tokyo beijing shanghai delhi mumbai sydney toronto chicago "
    "boston seattle houston dallas denver miami atlanta phoenix cairo lagos istanbul dublin lisbon oslo seoul "
    "bangkok san santa los las são fort port deutschland frankreich italien spanien österreich schweiz polen "
    "schweden niederlande belgien dänemark allemagne espagne italie suisse belgique chine japon españa alemania "
    "francia italia méxico brasil suecia россия германия франция китай италия "
    "испания япония сша москва 中国 美国 日本 英国 法国 德国 韩国 印度 "
    "俄罗斯 巴西 加拿大 意大利 北京 上海 天津 重庆 广东 江苏 浙江 山东 河南 河北 "
    "四川 湖北 湖南 福建 安徽 江西 山西 陕西 云南 辽宁 广州 深圳 杭州 南京 武汉 "
    "成都 苏州 郑州 東京都 大阪府 北海道 january february march april june july august september "
    "october november december feb mar apr jun jul aug sep oct nov dec monday tuesday wednesday thursday friday "
    "saturday sunday spring summer autumn winter week month year day fy q y wk new north south east west northern "
    "southern eastern western central united republic island islands city county coast valley lake river mountain "
    "american european african asian common great little red blue green yellow black white grey gray orange "
    "purple golden dark light very high low medium small large other not non and of the with for type class group "
    "level grade stage size model zone category cluster engineer manager analyst scientist developer assistant "
    "specialist officer director worker technician sales service services care health home office food products "
    "equipment supplies science business air airlines university school hospital bank inc ltd fc club terrier "
    "retriever shepherd warbler sparrow oak pine maple apple banana rice wheat maize coffee tea juice milk cheese "
    "bread chicken cake chair table phone laptop toyota honda ford nissan bmw audi volkswagen mazda volvo "
    "chevrolet hyundai peugeot indien indonesien brasilien bangladesch russland mexiko äthiopien philippinen "
    "ägypten türkei kenia südkorea kolumbien argentinien algerien irak kanada marokko australien rumänien "
    "tschechien griechenland ungarn bulgarien finnland norwegen irland singapur kroatien kuba inde indonésie "
    "brésil russie mexique éthiopie égypte turquie thaïlande colombie argentine algérie pologne maroc pérou "
    "malaisie australie chili roumanie suède tchéquie grèce hongrie israël autriche bulgarie danemark "
    "finlande norvège irlande singapour croatie équateur pakistán bangladés rusia japón etiopía filipinas "
    "egipto turquía irán tailandia argelia ucrania polonia canadá marruecos perú malasia rumanía bélgica "
    "chequia grecia hungría suiza dinamarca finlandia noruega irlanda croacia índia indonésia paquistão "
    "nigéria rússia japão etiópia egito vietnã turquia irã alemanha tailândia frança itália quênia "
    "colômbia espanha argélia ucrânia iraque polônia marrocos malásia austrália romênia suécia tchéquia "
    "grécia hungria áustria suíça bulgária finlândia singapura croácia equador cina brasile messico "
    "giappone etiopia filippine egitto turchia germania thailandia spagna ucraina marocco perù cile belgio "
    "svezia cechia portogallo ungheria israele svizzera danimarca norvegia croazia индия индонезия "
    "пакистан бразилия нигерия бангладеш мексика эфиопия "
    "филиппины египет вьетнам турция иран таиланд кения "
    "колумбия аргентина алжир украина ирак польша канада "
    "марокко перу малайзия австралия чили румыния нидерланды "
    "бельгия швеция чехия греция португалия венгрия израиль "
    "австрия швейцария болгария дания финляндия норвегия "
    "ирландия сингапур хорватия куба венесуэла эквадор "
    "印度尼西亚 巴基斯坦 尼日利亚 孟加拉国 墨西哥 埃塞俄比亚 菲律宾 埃及 越南 "
    "土耳其 伊朗 泰国 肯尼亚 哥伦比亚 西班牙 阿根廷 阿尔及利亚 乌克兰 伊拉克 "
    "波兰 摩洛哥 秘鲁 马来西亚 澳大利亚 智利 罗马尼亚 荷兰 比利时 瑞典 捷克 希腊 "
    "葡萄牙 匈牙利 以色列 奥地利 瑞士 保加利亚 丹麦 芬兰 挪威 爱尔兰 新加坡 "
    "克罗地亚 古巴 委内瑞拉 厄瓜多尔 アメリカ合衆国 インド インドネシア "
    "パキスタン ブラジル ナイジェリア バングラデシュ ロシア メキシコ エチオピア "
    "フィリピン エジプト ベトナム トルコ イラン ドイツ タイ フランス イタリア "
    "ケニア 韓国 コロンビア スペイン アルゼンチン アルジェリア ウクライナ "
    "イラク ポーランド カナダ モロッコ ペルー マレーシア オーストラリア チリ "
    "ルーマニア オランダ ベルギー スウェーデン チェコ ギリシャ ポルトガル "
    "ハンガリー イスラエル オーストリア スイス ブルガリア デンマーク "
    "フィンランド ノルウェー アイルランド シンガポール クロアチア キューバ "
    "ベネズエラ エクアドル 미국 중국 인도 인도네시아 파키스탄 브라질 나이지리아 "
    "방글라데시 러시아 멕시코 일본 에티오피아 필리핀 이집트 베트남 튀르키예 이란 "
    "독일 태국 프랑스 이탈리아 케냐 대한민국 콜롬비아 스페인 아르헨티나 알제리 "
    "우크라이나 이라크 폴란드 캐나다 모로코 페루 말레이시아 오스트레일리아 칠레 "
    "루마니아 네덜란드 벨기에 스웨덴 체코 그리스 포르투갈 헝가리 이스라엘 "
    "오스트리아 스위스 불가리아 덴마크 핀란드 노르웨이 아일랜드 싱가포르 "
    "크로아티아 쿠바 베네수엘라 에콰도르 الصين الهند إندونيسيا باكستان "
    "البرازيل نيجيريا بنغلاديش روسيا المكسيك اليابان إثيوبيا "
    "الفلبين مصر فيتنام تركيا إيران ألمانيا تايلاند فرنسا "
    "إيطاليا كينيا كولومبيا إسبانيا الأرجنتين الجزائر أوكرانيا "
    "العراق بولندا كندا المغرب بيرو ماليزيا أستراليا تشيلي "
    "رومانيا هولندا بلجيكا السويد التشيك اليونان البرتغال "
    "هنغاريا إسرائيل النمسا سويسرا بلغاريا الدانمرك فنلندا "
    "النرويج أيرلندا سنغافورة كرواتيا كوبا فنزويلا الإكوادور "
    "область край республика province provincia tháng "
    "acura bentley citroën dodge fiat jaguar jeep kia lexus mercedes mitsubishi opel porsche renault skoda "
    "subaru tesla college ";

constexpr std::string_view kCommonEnds = " 省 市 县 縣 県 区 區 州 色 类 類 型 师 師 员 員 部 科 업 도 시 ";

}  // namespace hg::sheet::lists
