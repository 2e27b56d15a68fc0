  private static void check(byte[] key, byte[] expected) {
    if (!Arrays.equals(key, expected)) {
      throw new AssertionError(Arrays.toString(key));
    }
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  private static byte[] join(byte[]... parts) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (byte[] part : parts) {
      all.write(part, 0, part.length);
    }
    return all.toByteArray();
  }

  private static byte[] bigEndian(long number, int width) {
    byte[] all = ByteBuffer.allocate(8).putLong(number).array();
    return Arrays.copyOfRange(all, 8 - width, 8);
  }

  private static byte[] digest(String algorithm, byte[] bytes) {
    try {
      return MessageDigest.getInstance(algorithm).digest(bytes);
    } catch (NoSuchAlgorithmException missing) {
      throw new IllegalStateException(missing);
    }
  }

  private static String hex(byte[] bytes) {
    StringBuilder text = new StringBuilder();
    for (byte b : bytes) {
      text.append(Character.forDigit(b >> 4 & 15, 16));
      text.append(Character.forDigit(b & 15, 16));
    }
    return text.toString();
  }

  private static byte[] unhex(String text) {
    String digits = text.replace("-", "");
    byte[] bytes = new byte[(digits.length() + 1) / 2];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) Integer.parseInt(digits.substring(2 * i, 2 * i + 2), 16);
    }
    return bytes;
  }

  private static long crc32(byte[] bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return crc.getValue();
  }

  private static long murmur3(byte[] bytes) {
    ByteBuffer words = ByteBuffer.wrap(Arrays.copyOf(bytes, bytes.length + 4));
    words.order(ByteOrder.LITTLE_ENDIAN);
    int hash = 0;
    for (int at = 0; at < bytes.length; at += 4) {
      hash ^= Integer.rotateLeft(words.getInt(at) * 0xcc9e2d51, 15) * 0x1b873593;
      if (at + 4 <= bytes.length) {
        hash = Integer.rotateLeft(hash, 13) * 5 + 0xe6546b64;
      }
    }
    hash ^= bytes.length;
    hash = (hash ^ hash >>> 16) * 0x85ebca6b;
    hash = (hash ^ hash >>> 13) * 0xc2b2ae35;
    return hash ^ hash >>> 16;
  }

  private static long fnv64(long number) {
    long hash = 0xCBF29CE484222325L;
    for (int shift = 0; shift < 64; shift += 8) {
      hash = (hash ^ (number >>> shift & 0xFF)) * 1099511628211L;
    }
    return Math.abs(hash);
  }

  private static long reverseBits(long number, long bits) {
    return Long.reverse(number) >>> (64 - bits);
  }

  private static long signed(byte[] bytes) {
    return bytes.length == 0 ? 0 : new BigInteger(bytes).longValue();
  }

  private static long unsigned(byte[] bytes) {
    return new BigInteger(1, bytes).longValue();
  }

  private static long num(String text) {
    return new BigDecimal(text.trim()).longValueExact();
  }

  private static byte[] reverse(byte[] bytes) {
    byte[] reversed = new byte[bytes.length];
    for (int i = 0; i < bytes.length; i++) {
      reversed[i] = bytes[bytes.length - 1 - i];
    }
    return reversed;
  }

  private static String slice(String text, int start, int end) {
    int from = place(start, text.length());
    return text.substring(from, Math.max(from, place(end, text.length())));
  }

  private static byte[] sliceBytes(byte[] bytes, int start, int end) {
    int from = place(start, bytes.length);
    int to = Math.max(from, place(end, bytes.length));
    return Arrays.copyOfRange(bytes, from, to);
  }

  private static int place(int bound, int length) {
    return bound < 0 ? Math.max(0, length + bound) : Math.min(bound, length);
  }

  private static String pad(String text, int width, String fill, boolean after) {
    String padding = repeat(fill, width - text.length());
    return after ? text + padding : padding + text;
  }

  private static byte[] padBytes(byte[] bytes, int width, String fill, boolean after) {
    byte[] padding = utf8(repeat(fill, width - bytes.length));
    return after ? join(bytes, padding) : join(padding, bytes);
  }

  private static String repeat(String fill, int count) {
    return new String(new char[Math.max(0, count)]).replace("\0", fill);
  }

  private static String date(long ms, String pattern, Locale locale) {
    DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, locale);
    return format.format(Instant.ofEpochMilli(ms).atOffset(ZoneOffset.UTC));
  }

  private static long isoMillis(String text) {
    String time = text.trim();
    if (time.matches("(19|2[01])\\d{6}(\\d{6})?")) {
      return millis(time, time.length() == 8 ? "yyyyMMdd" : "yyyyMMddHHmmss");
    } else if (time.matches("-?\\d+")) {
      return Long.parseLong(time);
    }
    String iso = time.replace('/', '-').replaceFirst(" ", "T").replace(" ", "");
    return millis(iso, "yyyy-M-d['T'H:m[:s[.SSS]]][XXX]");
  }

  private static long millis(String text, String pattern) {
    TemporalAccessor read = new DateTimeFormatterBuilder()
        .parseCaseInsensitive().parseLenient().appendPattern(pattern)
        .toFormatter(Locale.ENGLISH).parse(text.trim());
    LocalDate day = LocalDate.of(
        field(read, ChronoField.YEAR, 1970),
        field(read, ChronoField.MONTH_OF_YEAR, 1),
        field(read, ChronoField.DAY_OF_MONTH, 1));
    LocalTime time = read.query(TemporalQueries.localTime());
    int offset = field(read, ChronoField.OFFSET_SECONDS, 0);
    return day.atTime(time == null ? LocalTime.MIDNIGHT : time)
        .toInstant(ZoneOffset.ofTotalSeconds(offset)).toEpochMilli();
  }

  private static int field(TemporalAccessor read, ChronoField name, int absent) {
    return read.isSupported(name) ? read.get(name) : absent;
  }
