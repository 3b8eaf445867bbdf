"""Word count for PySpark: spark_wordcount.py IN OUT"""

import sys
from operator import add

from pyspark import SparkContext

with SparkContext("local[2]") as spark:
    counts = spark.textFile(sys.argv[1], 2).flatMap(str.split).map(lambda word: (word, 1)).reduceByKey(add, 2)
    counts.map(lambda pair: f"{pair[0]}\t{pair[1]}").saveAsTextFile(sys.argv[2])
